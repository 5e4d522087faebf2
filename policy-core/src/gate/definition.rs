//! What the macro says of a gate, apart from its calls.

use core::fmt::Debug;
use core::hash::Hash;

use super::arguments::Argument;
use super::rules::Rule;
use crate::__private::answers::Answers;
use crate::{EventSymbol, Fingerprint, Symbol};

/// The names of a gate. The generated `ThisPolicy` implements it, and [`Policy`](super::Policy).
pub trait Definition: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The generated `Event`.
    type Event: EventSymbol;
    /// The generated `Rule`.
    type Rule: Symbol;
    /// The generated `Guard`.
    type Guard: Symbol;

    /// What its snapshots are of.
    const FINGERPRINT: Fingerprint;

    #[doc(hidden)]
    type KeyBytes: Array<u8>;
    /// The memory in a slot.
    #[doc(hidden)]
    type Words: Array<u64>;
    /// For each rule, the memory of every key that has no slot. That is all of a rule without keys.
    #[doc(hidden)]
    type Rests: Array<u64>;
    #[doc(hidden)]
    type Answers: Answers;

    /// In the order of the text.
    #[doc(hidden)]
    const RULES: &'static [Rule];
    /// By the rules' names.
    #[doc(hidden)]
    const MESSAGES: &'static [Option<&'static str>];
    /// For each event.
    #[doc(hidden)]
    const ARGUMENTS: &'static [&'static [Argument]];
    /// This one, and those that it migrates from.
    #[doc(hidden)]
    const VERSIONS: &'static [Version];
}

#[doc(hidden)]
pub trait Array<T>: AsRef<[T]> + AsMut<[T]> + Copy + Eq + Hash + Debug + Send + Sync + 'static {
    const ZERO: Self;
}

impl<const N: usize> Array<u8> for [u8; N] {
    const ZERO: Self = [0; N];
}

impl<const N: usize> Array<u64> for [u64; N] {
    const ZERO: Self = [0; N];
}

/// How the snapshots of one version open.
#[doc(hidden)]
#[derive(Debug)]
pub struct Version {
    pub policy: [u8; 9],
    /// How many rules it has.
    pub rules: u16,
    /// A rule of it by name, and one of `RULES` that keeps its instances. Sorted.
    pub kept: &'static [(u16, u16)],
    /// Whether the migration refuses its snapshots.
    pub is_refused: bool,
}

/// The rule at this place of the text, as users know it.
#[inline]
pub(super) fn named<P: Definition>(rule: u16) -> Option<P::Rule> {
    P::Rule::ALL.get(usize::from(P::RULES.get(usize::from(rule))?.by_name)).copied()
}
