//! What the author of a system's migration has yet to decide, and the entries that would settle it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use crate::chart::{Chart, StateId};
use crate::compare::migration::{EXPLAINED, refusals};
use crate::compare::targets::rust_token;
use crate::diagnostic::text::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Open {
    pub(super) subject: Subject,
    pub(super) causes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// A whole rule, with its entry.
    Rule(String),
    /// States of the old member of this index.
    States(usize, Vec<StateId>),
}

impl Open {
    /// About states of a member of `old`. A policy that is no system is its own member 0.
    pub(super) fn about_states(old: &Chart, member: usize, doubts: &[(StateId, impl Display)]) -> Self {
        let (name, chart) = old_member(old, member);
        let rule = name.map_or(String::new(), |name| format!("rule {}, ", quoted(name)));
        let cause =
            |(state, doubt): &(StateId, _)| format!("{rule}state {}: {doubt}", quoted(chart.state_name(*state)));
        Self {
            subject: Subject::States(member, doubts.iter().map(|(state, _)| *state).collect()),
            causes: doubts.iter().take(EXPLAINED).map(cause).collect(),
        }
    }
}

pub(super) fn old_member(old: &Chart, member: usize) -> (Option<&str>, &Chart) {
    old.system().map(|system| &system.members[member]).map_or((None, old), |it| (Some(&it.name), &it.chart))
}

/// Entries for `migrate(..)`, each with its causes. All that is open about one rule's states shares an entry.
pub(crate) fn entries(old: &Chart, open: &[Open]) -> Vec<(String, Vec<String>)> {
    let mut entries = Vec::new();
    let mut by_member: BTreeMap<usize, (BTreeSet<StateId>, Vec<String>)> = BTreeMap::new();
    for Open { subject, causes } in open {
        match subject {
            Subject::Rule(entry) => entries.push((entry.clone(), causes.clone())),
            Subject::States(member, states) => {
                let known = by_member.entry(*member).or_default();
                known.0.extend(states);
                known.1.extend_from_slice(causes);
            }
        }
    }
    for (member, (states, causes)) in by_member {
        let (name, chart) = old_member(old, member);
        let list = refusals(chart, &Vec::from_iter(states)).join(", ");
        entries.push((name.map_or_else(|| list.clone(), |name| format!("rule {}({list})", rust_token(name))), causes));
    }
    entries
}
