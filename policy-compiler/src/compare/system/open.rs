//! What the author of a system's migration has yet to decide, and the entries that would settle it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::sides::Versions;
use crate::compare::migration::{EXPLAINED, refusals};
use crate::compare::targets::rust_token;
use crate::diagnostic::text::quoted;
use crate::model::StateId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Open {
    pub(super) entry: Entry,
    pub(super) causes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    /// A whole rule, with its entry.
    Rule(String),
    /// States of the old rule of this index.
    States(usize, Vec<StateId>),
}

impl Open {
    /// About states of an old rule.
    pub(super) fn about_states(versions: &Versions<'_>, rule: usize, doubts: &[(StateId, impl Display)]) -> Self {
        let (name, chart) = versions.old_rule(rule);
        let owner = name.map_or(String::new(), |name| format!("rule {}, ", quoted(name)));
        let cause =
            |(state, doubt): &(StateId, _)| format!("{owner}state {}: {doubt}", quoted(chart.state_name(*state)));
        Self {
            entry: Entry::States(rule, doubts.iter().map(|(state, _)| *state).collect()),
            causes: doubts.iter().take(EXPLAINED).map(cause).collect(),
        }
    }
}

/// Entries for `migrate(..)`, each with its causes. All that is open about one rule's states shares an entry.
pub(crate) fn entries(versions: &Versions<'_>, open: &[Open]) -> Vec<(String, Vec<String>)> {
    let mut entries = Vec::new();
    let mut by_rule: BTreeMap<usize, (BTreeSet<StateId>, Vec<String>)> = BTreeMap::new();
    for Open { entry, causes } in open {
        match entry {
            Entry::Rule(text) => entries.push((text.clone(), causes.clone())),
            Entry::States(rule, states) => {
                let known = by_rule.entry(*rule).or_default();
                known.0.extend(states);
                known.1.extend_from_slice(causes);
            }
        }
    }
    for (rule, (states, causes)) in by_rule {
        let (name, chart) = versions.old_rule(rule);
        let list = refusals(chart, &Vec::from_iter(states)).join(", ");
        entries.push((name.map_or_else(|| list.clone(), |name| format!("rule {}({list})", rust_token(name))), causes));
    }
    entries
}
