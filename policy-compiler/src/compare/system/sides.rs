//! Two versions, each seen as a system, with the names that tie them together.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crate::compare::translation::Translation;
use crate::diagnostic::{Answers, Diagnostic, Kind};
use crate::model::answers::{answer, guard_of, holds};
use crate::model::kinds::Model;
use crate::model::rules::RuleSet;
use crate::model::{ActionId, Alphabet, Chart, EventId, position};
use crate::prove::simulation::{Attempt, Simulation};
use crate::settings::{Budget, Budgeted};

/// The version that saved the snapshots, as a system, and the system that is to open them.
pub(crate) struct Versions<'a> {
    pub(super) old: Cow<'a, RuleSet>,
    /// Otherwise its one rule is the whole policy, and has no name.
    pub(super) was_system: bool,
    pub(super) new: &'a RuleSet,
    pub(super) translation: &'a Translation,
}

impl<'a> Versions<'a> {
    pub(crate) fn new(old: &'a Model, new: &'a RuleSet, translation: &'a Translation) -> Result<Self, Diagnostic> {
        let was_system = match old {
            Model::Single(_) | Model::Product(_) => false,
            Model::System(_) | Model::Gate(_) => true,
        };
        Ok(Self { old: old.as_system()?, was_system, new, translation })
    }

    pub(super) fn sides(&self) -> Result<[Side<'_>; 2], Diagnostic> {
        Side::both(&self.old, self.new, self.translation)
    }

    /// An old rule's name, if it has one, and its chart.
    pub(super) fn old_rule(&self, rule: usize) -> (Option<&str>, &Chart) {
        let rule = &self.old.rules[rule];
        (self.was_system.then_some(&rule.name), &rule.chart)
    }
}

/// One version, whose events, actions and guards go by what the new one calls them.
pub(super) struct Side<'a> {
    pub(super) system: &'a RuleSet,
    pub(super) event_names: Vec<&'a str>,
    events: BTreeMap<&'a str, EventId>,
    action_names: Vec<&'a str>,
    guard_names: Vec<&'a str>,
}

/// Some rules of the old and of the new system.
pub(super) type Selection = [BTreeSet<usize>; 2];

/// What one version does with an event: its actions, or the rules that refuse it.
pub(super) type Outcome<'a> = Result<Vec<&'a str>, Vec<usize>>;

impl<'a> Side<'a> {
    pub(super) fn both(
        old: &'a RuleSet,
        new: &'a RuleSet,
        translation: &'a Translation,
    ) -> Result<[Self; 2], Diagnostic> {
        let renamed = translation.apply(old, new)?;
        let own = |names: &'a [String]| names.iter().map(String::as_str).collect::<Vec<&str>>();
        Ok([
            Self::new(old, [renamed.events, renamed.actions, renamed.guards])?,
            Self::new(new, [own(&new.events), own(&new.actions), own(&new.guards)])?,
        ])
    }

    fn new(
        system: &'a RuleSet,
        [event_names, action_names, guard_names]: [Vec<&'a str>; 3],
    ) -> Result<Self, Diagnostic> {
        let events: BTreeMap<&str, EventId> = event_names.iter().copied().zip(system.events()).collect();
        if events.len() < event_names.len() {
            return Err(Diagnostic::new(Kind::Migration, "with a system, two events cannot get one name")
                .with_help("rename one of them, and `drop` the other"));
        }
        Ok(Self { system, event_names, events, action_names, guard_names })
    }

    pub(super) fn event(&self, name: &str) -> Option<EventId> {
        self.events.get(name).copied()
    }

    /// The names of the events that these rules receive.
    pub(super) fn events_of(&self, rules: &BTreeSet<usize>) -> Vec<&'a str> {
        let mut names = Vec::new();
        for &rule in rules {
            names.extend(self.system.rules[rule].events.iter().map(|event| self.event_names[event.index()]));
        }
        names
    }

    /// The names of the actions that a rule names.
    pub(super) fn actions_of(&self, rule: usize) -> impl Iterator<Item = &'a str> {
        let own = &self.system.rules[rule].chart.actions;
        own.iter().filter_map(|name| position(&self.system.actions, name)).map(|action| self.action_names[action])
    }

    /// Whether a rule names the guard of this name.
    pub(super) fn asks(&self, rule: usize, name: &str) -> bool {
        let rule = &self.system.rules[rule];
        (0..rule.chart.guards.len()).any(|own| self.guard_names[rule.guard(own)] == name)
    }

    /// Whether two of its actions have got one name.
    pub(super) fn merges_actions(&self) -> bool {
        BTreeSet::from_iter(&self.action_names).len() < self.action_names.len()
    }

    pub(super) fn spell(&self, actions: &[ActionId]) -> Vec<&'a str> {
        actions.iter().map(|action| self.action_names[action.index()]).collect()
    }

    /// Adds the answers that the step chooses.
    pub(super) fn step(
        &self,
        simulation: &mut Simulation<'_>,
        name: &str,
        answers: &mut Answers,
        budget: &mut Budget,
    ) -> Budgeted<Outcome<'a>> {
        let Some(event) = self.event(name) else { return Ok(Err(Vec::new())) };
        budget.spend(answers.len() * self.guard_names.len())?;
        let known = |(guard, holds): &(String, bool)| {
            Some(answer(self.guard_names.iter().position(|name| name == guard)?, *holds))
        };
        let given: Vec<usize> = answers.iter().filter_map(known).collect();
        Ok(match simulation.step(event, &given, budget)? {
            Attempt::Taken(joint) => {
                answers.extend(
                    joint.answers[given.len()..]
                        .iter()
                        .map(|&it| (self.guard_names[guard_of(it)].to_owned(), holds(it))),
                );
                Ok(self.spell(&joint.actions))
            }
            Attempt::Refused(refusers, _) => Err(refusers.into_iter().map(|(rule, _)| rule).collect()),
        })
    }
}

/// What a translation says about the names of two parts.
pub(crate) fn narrowed(translation: &Translation, old: &Alphabet, new: &Alphabet) -> Translation {
    let kinds = [(&old.events, &new.events), (&old.actions, &new.actions), (&old.guards, &new.guards)];
    let applies = |(from, to): &&(String, String)| {
        kinds.iter().any(|(old, new)| position(old, from).is_some() && position(new, to).is_some())
    };
    Translation {
        renames: translation.renames.iter().filter(applies).cloned().collect(),
        drops: translation.drops.iter().filter(|name| old.find_event(name).is_some()).cloned().collect(),
        params: translation.params.clone(),
    }
}
