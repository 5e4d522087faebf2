//! Which events and rules differ between two versions of a gate.
//!
//! Two gates with no change decide alike. Two with some may still do so, for no runs are searched.

use std::collections::BTreeMap;
use std::fmt;

use super::shape::Version;
use crate::compare::translation::Translation;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::text::spelled;
use crate::model::EventId;
use crate::model::gate::{Gate, GateRule, Logic};

/// An event or a rule that is new, gone or not the same. `Display` is a phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit<'a, T> {
    /// As the new version has it, if it does.
    pub name: &'a str,
    /// What the old version has.
    pub old: Option<T>,
    /// What the new version has.
    pub new: Option<T>,
}

/// All that could make two gates decide differently, by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GateChanges<'a> {
    /// An event has changed if its arguments have, or whether it is ignored.
    pub events: Vec<Edit<'a, EventId>>,
    /// A rule has changed if it reads calls in another way, or has other keys, another limit or another window.
    pub rules: Vec<Edit<'a, &'a GateRule>>,
}

impl<T> Edit<'_, T> {
    /// `added`, `removed` or `changed`.
    #[must_use]
    pub fn kind(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "added",
            (_, None) => "removed",
            (Some(_), Some(_)) => "changed",
        }
    }
}

impl<T> fmt::Display for Edit<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind(), spelled(self.name))
    }
}

impl<'a> GateChanges<'a> {
    /// Compares them after the renames of `translation`.
    ///
    /// # Errors
    /// If `translation` does not fit the gates.
    pub fn new(old: &'a Gate, new: &'a Gate, translation: &'a Translation) -> Result<Self, Diagnostic> {
        let [before, now] = Version::pair(old, new, translation)?;
        let events = |version: &Version<'a>| version.events.iter().copied().zip(version.gate.events()).collect();
        let same_event = |one: EventId, other: EventId| {
            old.arguments[one.index()] == new.arguments[other.index()] && old.is_ignored(one) == new.is_ignored(other)
        };
        let rules = |gate: &'a Gate| gate.rules.iter().map(|rule| (rule.name.as_str(), rule)).collect();
        let same_rule = |one: &GateRule, other: &GateRule| {
            one.key_names() == other.key_names()
                && (limit(one), one.window()) == (limit(other), other.window())
                && before.shape(one) == now.shape(other)
        };
        Ok(Self {
            events: edits(&events(&before), &events(&now), same_event),
            rules: edits(&rules(old), &rules(new), same_rule),
        })
    }

    /// Whether there is none.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.events.is_empty() && self.rules.is_empty()
    }
}

fn limit(rule: &GateRule) -> Option<u64> {
    if let Logic::Budget { limit, .. } = rule.logic { Some(limit) } else { None }
}

fn edits<'a, T: Copy>(
    old: &BTreeMap<&'a str, T>,
    new: &BTreeMap<&'a str, T>,
    is_same: impl Fn(T, T) -> bool,
) -> Vec<Edit<'a, T>> {
    let mut names: Vec<&str> = old.keys().chain(new.keys()).copied().collect();
    names.sort_unstable();
    names.dedup();
    let all = names.into_iter().map(|name| Edit { name, old: old.get(name).copied(), new: new.get(name).copied() });
    all.filter(|edit| !edit.old.zip(edit.new).is_some_and(|(old, new)| is_same(old, new))).collect()
}
