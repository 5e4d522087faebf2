//! What contracts say about an action.

use core::fmt::{self, Debug};
use core::hash::Hash;

use crate::symbol::Quoted;
use crate::{Nothing, Symbol};

/// The contracts of one source. Only the macros implement it, for the type `ThisContract`.
pub trait Contract: Clauses + Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The generated `Trigger`.
    type Trigger: Symbol;
    /// The generated `Facts`.
    type Facts<'a>;

    /// Asks every contract about an action. It is the generated `check`.
    fn check(trigger: Self::Trigger, facts: &Self::Facts<'_>) -> Outcome<Self>;
}

/// The contract of a policy that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoContract {}

impl Clauses for NoContract {
    type Marks = [u32; 0];
    const BLOCKING: Self::Marks = [];
    const CLAUSES: &'static [Violation] = &[];
    const LOGS: &'static [&'static str] = &[];
}

impl Contract for NoContract {
    type Trigger = Nothing;
    type Facts<'a> = ();

    fn check(trigger: Nothing, (): &()) -> Outcome<Self> {
        match trigger {}
    }
}

crate::symbol::named_enum! {
    /// What a violation does.
    #[non_exhaustive]
    Mode {
        /// It blocks the action.
        Enforced = "enforced",
        /// It is reported, and the action is permitted.
        Advisory = "advisory",
        /// As `Advisory`. How the two differ is up to the program.
        Audit = "audit",
    }
}

/// A false `ENSURE` or a true `FORBID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Violation {
    /// The name of its contract.
    pub contract: &'static str,
    /// The clause as written, on one line.
    pub clause: &'static str,
    /// The text of its `[SOURCE:...]` tag.
    pub source: Option<&'static str>,
    /// The mode of its contract.
    pub mode: Mode,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "contract {} ({}): {}", self.contract, self.mode, Quoted(self.clause))?;
        self.source.map_or(Ok(()), |source| write!(f, ", source {}", Quoted(source)))
    }
}

/// What the contracts say about one action. It takes one bit for each clause and each `LOG`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[must_use = "the action may be blocked"]
pub struct Outcome<C: Contract> {
    /// The clauses' bits, then the messages'.
    pub(crate) marks: C::Marks,
}

impl<C: Contract> Outcome<C> {
    /// Whether no enforced contract is violated.
    #[must_use]
    #[inline]
    pub fn permitted(&self) -> bool {
        self.marks.as_ref().iter().zip(C::BLOCKING.as_ref()).all(|(marks, blocking)| marks & blocking == 0)
    }

    /// Every violated clause, whether or not it blocks, in the order of the source.
    #[inline]
    pub fn violations(&self) -> impl Iterator<Item = &'static Violation> + Clone + use<C> {
        self.marked().map_while(|index| C::CLAUSES.get(index))
    }

    /// The `LOG` messages for this action and for its violations, in the order of the source.
    pub fn logs(&self) -> impl Iterator<Item = &'static str> + Clone + use<C> {
        self.marked().filter_map(|index| C::LOGS.get(index.checked_sub(C::CLAUSES.len())?).copied())
    }

    #[inline]
    fn marked(&self) -> impl Iterator<Item = usize> + Clone + use<C> {
        let mut marks = self.marks;
        core::iter::from_fn(move || {
            let (index, word) = marks.as_mut().iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let bit = word.trailing_zeros() as usize;
            *word &= word.wrapping_sub(1);
            Some(index.wrapping_mul(32) | bit)
        })
    }

    /// All that either says.
    #[inline]
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.marks.as_mut().iter_mut().zip(other.marks.as_ref()).for_each(|(marks, others)| *marks |= others);
        self
    }

    pub(crate) fn blockers(&self) -> impl fmt::Display + use<C> {
        Blockers(*self)
    }
}

struct Blockers<C: Contract>(Outcome<C>);

impl<C: Contract> fmt::Display for Blockers<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut blocking = self.0.violations().filter(|violation| violation.mode == Mode::Enforced).enumerate();
        blocking.try_for_each(|(index, violation)| write!(f, "{}{violation}", if index == 0 { "" } else { " and " }))
    }
}

impl<C: Contract> Debug for Outcome<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.permitted() { "Permitted" } else { "Blocked" })?;
        f.debug_list().entries(self.violations()).entries(self.logs()).finish()
    }
}

/// The tables behind a [`Contract`], which only generated code supplies.
#[doc(hidden)]
pub trait Clauses {
    type Marks: AsRef<[u32]> + AsMut<[u32]> + Copy + Eq + Hash + Send + Sync;
    const BLOCKING: Self::Marks;
    const CLAUSES: &'static [Violation];
    const LOGS: &'static [&'static str];
}
