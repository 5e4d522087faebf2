//! What generated code needs, and nothing else may use. It can change in any release.

pub mod cells;
mod engine;
pub mod folded;
mod names;
mod numbers;
mod optional_impls;
mod replies;
pub mod runner;
pub mod stepper;
pub mod system;
mod system_snapshot;
mod table;
pub mod versions;

use core::cmp::Ordering;
use core::hash::Hash;

#[cfg(feature = "defmt")]
pub use defmt;
pub use policy_macros::{contract, policy};
#[cfg(feature = "serde")]
pub use serde;

pub use self::engine::{Backend, Engine};
pub use self::names::{Names, find_hashed};
pub use self::numbers::Numbers;
pub use self::replies::{Reply, replies};
pub use self::table::{Cells, Cursor, IS_WIDE, Shifts, Table, padded, padded_len};
#[cfg(feature = "defmt")]
pub use crate::defmt_impls::{format_field, format_str};
pub use crate::runner_snapshot::runner_snapshot_len;
#[cfg(feature = "serde")]
pub use crate::serde_impls::deserialize_symbol;
pub use crate::{
    __deserialize_name as deserialize_name, __format_name as format_name, __format_vars as format_vars,
    __serialize_name as serialize_name, __serialize_vars as serialize_vars,
};
use crate::{Certificate, Contract, Definition, Mode, Outcome, Symbol, UnknownName, Violation};

pub trait Sealed {}

#[doc(hidden)]
pub trait Tables {
    type Cursor: Cursor;
    const START_CURSOR: Self::Cursor;
    const TABLE: Table;
    /// For each state, event and rule, one bit: whether the rule refuses.
    const REFUSALS: &'static [u8];
    /// For each state and rule, one bit: whether the rule is an open obligation.
    const PENDING: &'static [u8];
    /// For each rule, unless none has one.
    const MESSAGES: &'static [Option<&'static str>];
    /// For each state, one bit: whether a run may end there.
    const ACCEPTING: &'static [u8];
    /// For each state, one bit: whether it handles only ignored events.
    const FINAL: &'static [u8];
    /// For each state, the little-endian `u16` index of the action that it carries, or one past all.
    const CARRIED: &'static [u8];
    const MIGRATIONS: &'static [Migration];

    /// The trigger of the same name as the action, if a contract lists it.
    #[must_use]
    #[inline]
    fn trigger_of(_: <Self as Definition>::Action) -> Option<<<Self as Definition>::Contract as Contract>::Trigger>
    where
        Self: Definition,
    {
        None
    }

    /// The reply at a place that [`Table::step`] gave.
    #[expect(clippy::result_unit_err, reason = "the machine adds the state and the event")]
    fn reply(place: usize) -> Reply<<Self as Definition>::Action>
    where
        Self: Definition;
}

#[derive(Debug)]
pub struct Migration {
    pub policy: crate::snapshot::PolicyId,
    /// For each of that policy's states, the index of ours, or `REFUSE`.
    pub states: &'static [u16],
}

pub const REFUSE: u16 = u16::MAX;

#[doc(hidden)]
pub trait Clauses {
    type Marks: AsRef<[u32]> + AsMut<[u32]> + Copy + Eq + Hash + Send + Sync;
    const BLOCKING: Self::Marks;
    const CLAUSES: &'static [Violation];
    const LOGS: &'static [&'static str];
}

#[inline]
pub const fn outcome<C: Contract>(marks: C::Marks) -> Outcome<C> {
    Outcome { marks }
}

#[must_use]
pub const fn violation(
    contract: &'static str,
    clause: &'static str,
    source: Option<&'static str>,
    mode: Mode,
) -> Violation {
    Violation { contract, clause, source, mode }
}

#[must_use]
pub const fn certificate(
    sizes: [usize; 3],
    caps: [usize; 3],
    progress: bool,
    assertions: &'static [&'static str],
) -> Certificate {
    Certificate {
        star_height: sizes[0],
        nfa_states: sizes[1],
        dfa_states: sizes[2],
        max_star_height: caps[0],
        max_nfa_states: caps[1],
        max_dfa_states: caps[2],
        progress,
        assertions,
    }
}

#[must_use]
pub const fn unknown_name(what: &'static str) -> UnknownName {
    UnknownName { what }
}

/// `list.get(index).copied()`, which is not a `const fn` yet.
#[inline(always)]
#[expect(clippy::inline_always, reason = "the length is a constant only at the call")]
#[expect(clippy::indexing_slicing, reason = "checked on the same line")]
pub const fn get<T: Copy>(list: &[T], index: usize) -> Option<T> {
    if index < list.len() { Some(list[index]) } else { None }
}

#[inline]
pub const fn get_or<T: Copy>(list: &[T], index: usize, fallback: T) -> T {
    if let Some(item) = get(list, index) { item } else { fallback }
}

#[must_use]
#[inline]
pub const fn bit(bits: &[u8], index: usize) -> bool {
    get_or(bits, index / 8, 0) >> (index % 8) & 1 == 1
}

/// The bit at a row and column of a matrix. Where `usize` has 16 bits, it can count the bytes but not the bits.
#[must_use]
#[inline]
pub const fn matrix_bit(bits: &[u8], columns: usize, row: usize, column: usize) -> bool {
    let index = (row as u64).wrapping_mul(columns as u64).wrapping_add(column as u64);
    get_or(bits, (index / 8) as usize, 0) >> (index % 8) & 1 == 1
}

/// The action that the state of this index carries.
#[must_use]
#[inline]
pub const fn carried<P: Definition>(state: usize) -> Option<P::Action> {
    get(P::Action::ALL, u16::from_le_bytes(get_or(P::CARRIED.as_chunks().0, state, [0xff; 2])) as usize)
}

/// `TRANSITIONS.lookup`, given indexes, since a generic `const fn` cannot ask for them.
#[must_use]
#[inline]
pub const fn lookup<P: Definition>(state: usize, event: usize) -> Option<(P::State, Option<P::Action>)> {
    let (next, outcome) = P::TABLE.cell(state, event);
    match get(P::State::ALL, next) {
        Some(next) if outcome <= P::Action::ALL.len() => Some((next, get(P::Action::ALL, outcome))),
        _ => None,
    }
}

/// Orders an `int` and a `float` exactly. A NaN is a violation by itself, so its order is moot.
#[must_use]
#[inline]
#[expect(
    clippy::cast_precision_loss,
    clippy::cast_possible_truncation,
    reason = "rounding keeps every order but a tie"
)]
pub fn order(int: i64, float: f64) -> Ordering {
    match (int as f64).partial_cmp(&float) {
        Some(Ordering::Equal) if float < i64::MAX as f64 => int.cmp(&(float as i64)),
        Some(Ordering::Greater) => Ordering::Greater,
        _ => Ordering::Less,
    }
}
