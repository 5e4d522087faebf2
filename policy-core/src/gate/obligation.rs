//! What must still come.

use core::fmt;
use core::time::Duration;

use super::definition::{Definition, named};
use super::key::Key;
use super::memory::unmark;
use super::rules::{Logic, Relation, Rule};
use super::table::{Slots, Table};
use crate::__private::get_or;
use crate::Symbol;
use crate::symbol::Quoted;

/// An instance of a `leads to` or an `eventually` that is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Obligation<P: Definition> {
    /// Its rule.
    pub rule: P::Rule,
    /// There is none for a rule without keys, and for all the keys that have nothing of their own to remember.
    pub key: Option<Key<P>>,
    /// How long it has been open, if the rule has a `within`.
    pub open_for: Option<Duration>,
    /// Whether that is longer than the `within`.
    pub is_overdue: bool,
}

impl<P: Definition> fmt::Display for Obligation<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rule {} is {}", Quoted(self.rule.name()), if self.is_overdue { "overdue" } else { "open" })?;
        self.key.iter().try_for_each(|key| write!(f, " for {key}"))
    }
}

pub(super) fn pending<P: Definition>(table: &Table<P, impl Slots<P>>, now: u64) -> impl Iterator<Item = Obligation<P>> {
    let rests = P::RULES.iter().zip(0..u16::MAX).filter_map(move |(rule, number)| {
        let obligation = open(number, rule, table.rest(rule), now)?;
        (rule.keys.is_empty() || table.has_a_rest(number, rule, 0)).then_some(obligation)
    });
    rests.chain(table.instances().filter_map(move |instance| {
        let obligation = open(instance.number, instance.rule, instance.memory, now)?;
        Some(Obligation { key: Some(instance.key()), ..obligation })
    }))
}

fn open<P: Definition>(number: u16, rule: &Rule, memory: &[u64], now: u64) -> Option<Obligation<P>> {
    let word = get_or(memory, 0, 0);
    let is_open = match rule.logic {
        Logic::Property(Relation::LeadsTo) => word != 0,
        Logic::Property(Relation::Eventually) => word == 0,
        _ => false,
    };
    let open_for = now.saturating_sub(unmark(word).0);
    Some(Obligation {
        rule: named::<P>(number).filter(|_| is_open)?,
        key: None,
        open_for: rule.window.map(|_| Duration::from_micros(open_for)),
        is_overdue: rule.window.is_some_and(|window| open_for > window),
    })
}
