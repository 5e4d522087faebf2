//! The table of a gate's rules, and how much memory they need.

use super::arguments::{Argument, Kind};
use super::clock::NEVER;
use super::machine::Machine;
use super::ring::Shape;

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// Its place among the rules by name, as `Rule` and snapshots have it.
    pub by_name: u16,
    pub logic: Logic,
    /// Its `within`, in microseconds.
    pub window: Option<u64>,
    pub keys: &'static [Argument],
    /// How many values its keys have together, if all of them could have a slot.
    pub key_count: Option<u32>,
    /// Whether a mention gives no keys. If none does, the rest stays at its start.
    pub rest_moves: bool,
    /// Where its rest begins among the gate's own words. [`laid_out`] sets it.
    pub rest: usize,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum Logic {
    Property(Relation),
    /// A budget without a window, and its limit.
    Total(u32),
    /// A budget with one.
    Ring(Shape),
    Machine(&'static Machine),
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Requires,
    /// `requires` with `undone by`.
    Undoable,
    /// Also `only if`, whose X is the calls that fail its condition.
    Never,
    Before,
    After,
    OnlyAfter,
    LeadsTo,
    Eventually,
}

impl Rule {
    /// How long after its time something has run out. An obligation stays open.
    #[inline]
    pub(super) fn lifetime(&self) -> u64 {
        match self.window {
            Some(window) if !matches!(self.logic, Logic::Property(Relation::LeadsTo | Relation::Eventually)) => {
                window.saturating_add(1)
            }
            _ => NEVER,
        }
    }

    #[inline]
    pub(super) const fn words(&self) -> usize {
        if let Logic::Ring(shape) = self.logic { shape.words() } else { 1 }
    }

    #[inline]
    pub(super) const fn rest_words(&self) -> usize {
        if self.rest_moves { self.words() } else { 1 }
    }
}

/// How many bytes the number of a value takes in a key. A text begins with its length.
#[inline]
pub(super) const fn number_len(kind: Kind) -> usize {
    let (least, greatest) = kind.bounds();
    u64::BITS.saturating_sub(greatest.abs_diff(least).leading_zeros()).div_ceil(8) as usize
}

#[doc(hidden)]
#[must_use]
pub const fn laid_out<const N: usize>(mut rules: [Rule; N]) -> [Rule; N] {
    let mut next = 0;
    let mut left = rules.as_mut_slice();
    while let [rule, others @ ..] = left {
        rule.rest = next;
        next = next.saturating_add(rule.rest_words());
        left = others;
    }
    rules
}

/// The words of all rests together.
#[doc(hidden)]
#[must_use]
pub const fn rest_words(rules: &[Rule]) -> usize {
    if let [.., last] = rules { last.rest.saturating_add(last.rest_words()) } else { 0 }
}

/// The words of the largest memory that goes into a slot.
#[doc(hidden)]
#[must_use]
pub const fn slot_words(mut rules: &[Rule]) -> usize {
    let mut most = 0;
    while let [rule, others @ ..] = rules {
        if !rule.keys.is_empty() && rule.words() > most {
            most = rule.words();
        }
        rules = others;
    }
    most
}

/// The bytes of the longest key.
#[doc(hidden)]
#[must_use]
pub const fn key_len(mut rules: &[Rule]) -> usize {
    let mut most = 0;
    while let [rule, others @ ..] = rules {
        let mut len = 0_usize;
        let mut keys = rule.keys;
        while let [key, others @ ..] = keys {
            let text = if let Kind::Text(most) = key.kind { most as usize } else { 0 };
            len = len.saturating_add(number_len(key.kind)).saturating_add(text);
            keys = others;
        }
        if len > most {
            most = len;
        }
        rules = others;
    }
    most
}
