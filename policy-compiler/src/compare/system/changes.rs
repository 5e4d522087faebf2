//! Which rules differ between two versions of a system.

use std::collections::BTreeMap;

use crate::compare::translation::Translation;
use crate::model::answers::{guard_of, holds};
use crate::model::rules::{Rule, RuleSet};
use crate::model::{Chart, Step, position};

/// What has become of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleChange {
    /// Only the new version has it.
    Added,
    /// Only the old version has it.
    Removed,
    /// It is another machine, or has other events.
    Changed,
    /// It is the same machine, and its actions come at another place among those of the others.
    Moved,
}

/// By name.
#[must_use]
pub fn changed_rules<'a>(
    old: &'a RuleSet,
    new: &'a RuleSet,
    translation: &Translation,
) -> BTreeMap<&'a str, RuleChange> {
    let by_name = |system: &'a RuleSet| {
        system.rules.iter().map(|rule| (rule.name.as_str(), rule)).collect::<BTreeMap<&str, &Rule>>()
    };
    let before = by_name(old);
    let after = by_name(new);
    let mut changes = BTreeMap::new();
    for &name in after.keys() {
        if !before.contains_key(name) {
            changes.insert(name, RuleChange::Added);
        }
    }
    for (&name, rule) in &before {
        match after.get(name) {
            None => changes.insert(name, RuleChange::Removed),
            Some(now) if !is_same(&rule.chart, &now.chart, translation) => changes.insert(name, RuleChange::Changed),
            Some(_) => None,
        };
    }
    let order = |system: &'a RuleSet| {
        let kept = system.rules.iter().filter(|rule| rule.proposes() && !changes.contains_key(rule.name.as_str()));
        kept.map(|rule| rule.name.as_str()).collect::<Vec<&str>>()
    };
    let was = order(old);
    let is = order(new);
    for (at, &name) in was.iter().enumerate() {
        if is.get(at).is_some_and(|&other| other != name) {
            changes.insert(name, RuleChange::Moved);
        }
    }
    changes
}

/// Whether each state of one is the same state of the other.
fn is_same(old: &Chart, new: &Chart, translation: &Translation) -> bool {
    let is_renamed = translation
        .renames
        .iter()
        .any(|(from, _)| [&old.events, &old.actions, &old.guards].iter().any(|names| position(names, from).is_some()));
    let same_output = |one: usize, other: usize| {
        let was = &old.outputs[one];
        let is = &new.outputs[other];
        was.len() == is.len() && (0..was.len()).all(|at| old.action_name(was[at]) == new.action_name(is[at]))
    };
    let same_step = |(one, other): (&Step, &Step)| {
        let answers = [(old, one), (new, other)].map(|(chart, step)| {
            chart.answers[step.answers].iter().map(move |&it| (&chart.guards[guard_of(it)], holds(it)))
        });
        let [before, now] = answers;
        (one.event, one.target) == (other.event, other.target)
            && before.eq(now)
            && same_output(one.output, other.output)
    };
    let same_state = |state| {
        let before = old.row(state);
        let now = new.row(state);
        old.state_name(state) == new.state_name(state)
            && old.is_accepting(state) == new.is_accepting(state)
            && before.len() == now.len()
            && before.iter().zip(now).all(same_step)
    };
    !is_renamed
        && (&old.events, old.start, old.states.len()) == (&new.events, new.start, new.states.len())
        && same_output(old.start_output, new.start_output)
        && old.states().all(same_state)
}
