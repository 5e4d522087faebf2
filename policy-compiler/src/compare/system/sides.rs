//! Two versions, each seen as a system, with the names that tie them together.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crate::chart::answers::{answer, guard_of, holds};
use crate::chart::system::{Member, System};
use crate::chart::{Chart, EventId, position};
use crate::compare::translation::Translation;
use crate::diagnostic::{Answers, Diagnostic, Kind};
use crate::prove::rehearsal::Rehearsal;
use crate::settings::{Budget, Budgeted};

/// Any other policy is a system of one rule with no name.
pub(super) fn as_system(chart: &Chart) -> Cow<'_, Chart> {
    if chart.system.is_some() {
        return Cow::Borrowed(chart);
    }
    let mut names = Chart::empty(chart.events.clone(), vec![false; chart.events.len()], chart.actions.clone());
    names.guards.clone_from(&chart.guards);
    Cow::Owned(names.into_system(vec![Member::new(String::new(), None, chart.clone(), None)]))
}

/// One version, whose events, actions and guards go by what the new one calls them.
pub(super) struct Side<'a> {
    pub(super) chart: &'a Chart,
    pub(super) system: &'a System,
    pub(super) event_names: Vec<&'a str>,
    events: BTreeMap<&'a str, EventId>,
    action_names: Vec<&'a str>,
    guard_names: Vec<&'a str>,
}

/// What one version does with an event: its actions, or the members that refuse it.
pub(super) type Outcome<'a> = Result<Vec<&'a str>, Vec<usize>>;

impl<'a> Side<'a> {
    /// Both charts must be those of systems.
    pub(super) fn both(old: &'a Chart, new: &'a Chart, translation: &'a Translation) -> Result<[Self; 2], Diagnostic> {
        let renamed = translation.apply(old, new)?;
        let own = |names: &'a [String]| names.iter().map(String::as_str).collect::<Vec<&str>>();
        Ok([
            Self::new(old, [renamed.events, renamed.actions, renamed.guards])?,
            Self::new(new, [own(&new.events), own(&new.actions), own(&new.guards)])?,
        ])
    }

    fn new(chart: &'a Chart, [event_names, action_names, guard_names]: [Vec<&'a str>; 3]) -> Result<Self, Diagnostic> {
        let events: BTreeMap<&str, EventId> = event_names.iter().copied().zip(chart.events()).collect();
        match chart.system() {
            Some(system) if events.len() == event_names.len() => {
                Ok(Self { chart, system, event_names, events, action_names, guard_names })
            }
            _ => Err(Diagnostic::new(Kind::Migration, "with a system, two events cannot get one name")
                .with_help("rename one of them, and `drop` the other")),
        }
    }

    pub(super) fn event(&self, name: &str) -> Option<EventId> {
        self.events.get(name).copied()
    }

    /// The names of the events that these members receive.
    pub(super) fn events_of(&self, members: &BTreeSet<usize>) -> Vec<&'a str> {
        let mut names = Vec::new();
        for &member in members {
            names.extend(self.system.members[member].events.iter().map(|event| self.event_names[event.index()]));
        }
        names
    }

    /// The names of the actions that a member names.
    pub(super) fn actions_of(&self, member: usize) -> impl Iterator<Item = &'a str> {
        let own = &self.system.members[member].chart.actions;
        own.iter().filter_map(|name| position(&self.chart.actions, name)).map(|action| self.action_names[action])
    }

    pub(super) fn rehearsal(&self) -> Rehearsal<'a> {
        Rehearsal::new(self.chart, self.system)
    }

    pub(super) fn actions(&self, rehearsal: &Rehearsal<'_>) -> Vec<&'a str> {
        rehearsal.actions.iter().map(|action| self.action_names[action.index()]).collect()
    }

    /// Adds the answers that the step chooses.
    pub(super) fn step(
        &self,
        rehearsal: &mut Rehearsal<'_>,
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
        Ok(match rehearsal.step(event, &given, budget)? {
            Ok(all) => {
                answers.extend(
                    all[given.len()..].iter().map(|&it| (self.guard_names[guard_of(it)].to_owned(), holds(it))),
                );
                Ok(self.actions(rehearsal))
            }
            Err(refusers) => Err(refusers.into_iter().map(|(member, _)| member).collect()),
        })
    }
}

/// What a translation says about the names of two parts.
pub(crate) fn narrowed(translation: &Translation, old: &Chart, new: &Chart) -> Translation {
    let kinds = [(&old.events, &new.events), (&old.actions, &new.actions), (&old.guards, &new.guards)];
    let applies = |(from, to): &&(String, String)| {
        kinds.iter().any(|(old, new)| position(old, from).is_some() && position(new, to).is_some())
    };
    Translation {
        renames: translation.renames.iter().filter(applies).cloned().collect(),
        drops: translation.drops.iter().filter(|name| old.find_event(name).is_some()).cloned().collect(),
    }
}
