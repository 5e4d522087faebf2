//! Gates: rules that know the arguments of a call, keep their state for each key, and count time.
//!
//! ```
//! use core::time::Duration;
//!
//! policy_core::policy! {
//!     events log_in(user: text(16))
//!     system { rule tries per user { at most 2 test(log_in) within 1min } }
//! }
//!
//! let mut gate = Gate::new([Slot::EMPTY; 100]);
//! let ann = Call::LogIn { user: "ann" };
//! assert_eq!(gate.step(&ann, Duration::from_secs(0)), Ok(()));
//! assert_eq!(gate.step(&ann, Duration::from_secs(10)), Ok(()));
//! let refusal = gate.step(&ann, Duration::from_secs(20)).unwrap_err();
//! assert_eq!(refusal.to_string(), r#"refused by rule 'tries' for user = "ann"; retry after 40.000001s"#);
//! assert_eq!(gate.step(&Call::LogIn { user: "bob" }, Duration::from_secs(20)), Ok(()));
//! ```
//!
//! The macro gives [`Gate`], [`Slot`] and [`Refusal`] aliases of the same names for its policy.

pub(crate) mod arguments;
mod clock;
pub(crate) mod definition;
#[cfg(feature = "serde")]
mod deserialize;
pub(crate) mod key;
pub(crate) mod machine;
mod memory;
mod obligation;
pub(crate) mod plan;
mod refusal;
mod restore;
pub(crate) mod ring;
pub(crate) mod rules;
mod save;
mod step;
mod table;

use core::fmt;
use core::marker::PhantomData;
use core::time::Duration;

pub use self::arguments::Value;
use self::clock::Clock;
pub use self::definition::Definition;
#[cfg(feature = "serde")]
pub use self::deserialize::{CallError, parse, parse_trusted};
pub use self::key::Key;
pub use self::obligation::Obligation;
use self::plan::Guards;
pub use self::plan::Policy;
pub use self::refusal::{BadArgument, Problem, Refusal};
pub use self::save::BufferTooSmall;
use self::step::Step;
use self::table::Table;
pub use self::table::{Slot, Slots};
use crate::RestoreError;
use crate::composite::{Guarded, Unguarded};

/// Permits or refuses calls by the policy `P`, and keeps its instances in the slots `S`.
///
/// Each `now` is a reading of one clock of yours, from any origin. `A` is [`Guarded`] or [`Unguarded`].
#[derive(Clone)]
pub struct Gate<P: Definition, S, A> {
    table: Table<P, S>,
    clock: Clock,
    asks: PhantomData<A>,
}

impl<P: Policy, S: Slots<P>, A> Gate<P, S, A> {
    /// A gate before any call. It clears the slots, of which there may be any number.
    ///
    /// If callers choose the keys, use [`with_seed`](Self::with_seed).
    pub fn new(slots: S) -> Self {
        Self::with_seed(slots, 0)
    }

    /// The same, with a seed for the hash of keys. A random one keeps callers from working out keys that collide, which would
    /// make the gate slow. No seed changes a verdict.
    pub fn with_seed(slots: S, seed: u64) -> Self {
        Self { table: Table::new(slots, seed), clock: Clock::START, asks: PhantomData }
    }

    /// The gate that [`save`](Self::save) wrote, `elapsed` later. Its time goes on from there, whatever `now` reads.
    ///
    /// # Errors
    /// If the bytes are damaged or of another policy, or something that still counts does not fit.
    pub fn restore(slots: S, bytes: &[u8], elapsed: Duration, now: Duration) -> Result<Self, RestoreError> {
        Self::restore_with_seed(slots, 0, bytes, elapsed, now)
    }

    /// The same, with a [seed](Self::with_seed). It need not be that of the gate that was saved.
    ///
    /// # Errors
    /// As [`restore`](Self::restore).
    pub fn restore_with_seed(
        slots: S,
        seed: u64,
        bytes: &[u8],
        elapsed: Duration,
        now: Duration,
    ) -> Result<Self, RestoreError> {
        let mut table = Table::new(slots, seed);
        let clock = restore::restore(&mut table, bytes, elapsed, now)?;
        Ok(Self { table, clock, asks: PhantomData })
    }

    /// `step`, for code that is generic over gates. It takes the guards even if there are none.
    ///
    /// # Errors
    /// If the gate refuses. Then nothing has moved but its time.
    #[inline]
    pub fn step_with(
        &mut self,
        call: &P::Call<'_>,
        now: Duration,
        mut guards: impl FnMut(P::Guard) -> bool,
    ) -> Result<(), Refusal<P>> {
        self.take(call, now, &mut Guards::new(&mut guards))
    }

    fn take(&mut self, call: &P::Call<'_>, reading: Duration, guards: &mut Guards<'_, P>) -> Result<(), Refusal<P>> {
        let now = self.clock.advance(reading);
        P::read(call, guards, &mut |plan, guards| {
            let mut step = Step::new(plan, call, guards, now);
            let verdict = step.judge(&self.table);
            match verdict {
                Ok(()) => step.apply(&mut self.table),
                Err(Refusal::Full) => self.table.collect(now),
                Err(_) => {}
            }
            verdict
        })
        .map_err(|refusal| refusal.delayed(self.clock.lag(reading)))
    }

    /// `peek`, for code that is generic over gates.
    ///
    /// # Errors
    /// If the gate would refuse.
    #[inline]
    pub fn peek_with(
        &self,
        call: &P::Call<'_>,
        now: Duration,
        mut guards: impl FnMut(P::Guard) -> bool,
    ) -> Result<(), Refusal<P>> {
        self.judge(call, now, &mut Guards::new(&mut guards))
    }

    fn judge(&self, call: &P::Call<'_>, reading: Duration, guards: &mut Guards<'_, P>) -> Result<(), Refusal<P>> {
        let now = self.clock.at(reading);
        P::read(call, guards, &mut |plan, guards| Step::new(plan, call, guards, now).judge(&self.table))
            .map_err(|refusal| refusal.delayed(self.clock.lag(reading)))
    }

    /// The obligations that are open, in no particular order.
    pub fn pending(&self, now: Duration) -> impl Iterator<Item = Obligation<P>> {
        obligation::pending(&self.table, self.clock.at(now))
    }

    /// Those of them that are overdue.
    pub fn overdue(&self, now: Duration) -> impl Iterator<Item = Obligation<P>> {
        self.pending(now).filter(|obligation| obligation.is_overdue)
    }

    /// How many slots it has.
    pub fn capacity(&self) -> usize {
        self.table.capacity as usize
    }

    /// How many of them it needs now. This goes over all that it has used.
    pub fn live(&self, now: Duration) -> usize {
        let now = self.clock.at(now);
        self.table.used().filter(|&slot| self.table.runs_out_at(slot) > now).count()
    }

    /// How many bytes [`save`](Self::save) writes now. Until the next step, it writes no more later.
    pub fn snapshot_len(&self, now: Duration) -> usize {
        self.save(now, &mut []).unwrap_or_else(|short| short.needed)
    }

    /// Writes a snapshot to the start of `buffer`, and gives its length.
    ///
    /// # Errors
    /// If the buffer is too short. What it then holds is of no use.
    pub fn save(&self, now: Duration, buffer: &mut [u8]) -> Result<usize, BufferTooSmall> {
        save::save(&self.table, self.clock.at(now), buffer)
    }

    /// Gives the slots back.
    pub fn into_slots(self) -> S {
        self.table.into_slots()
    }
}

impl<P: Policy, S: Slots<P>> Gate<P, S, Unguarded> {
    /// Permits a call and moves every instance that it goes to, or refuses it.
    ///
    /// # Errors
    /// If the gate refuses. Then nothing has moved but its time.
    #[inline]
    pub fn step(&mut self, call: &P::Call<'_>, now: Duration) -> Result<(), Refusal<P>> {
        self.step_with(call, now, |_| false)
    }

    /// What `step` would say. Nothing moves, not even the time.
    ///
    /// # Errors
    /// If the gate would refuse.
    #[inline]
    pub fn peek(&self, call: &P::Call<'_>, now: Duration) -> Result<(), Refusal<P>> {
        self.peek_with(call, now, |_| false)
    }
}

impl<P: Policy, S: Slots<P>> Gate<P, S, Guarded> {
    /// Permits a call and moves every instance that it goes to, or refuses it. A guard is asked only if a rule needs it, and once.
    ///
    /// # Errors
    /// If the gate refuses. Then nothing has moved but its time.
    #[inline]
    pub fn step(
        &mut self,
        call: &P::Call<'_>,
        now: Duration,
        guards: impl FnMut(P::Guard) -> bool,
    ) -> Result<(), Refusal<P>> {
        self.step_with(call, now, guards)
    }

    /// What `step` would say. Nothing moves, not even the time.
    ///
    /// # Errors
    /// If the gate would refuse.
    #[inline]
    pub fn peek(
        &self,
        call: &P::Call<'_>,
        now: Duration,
        guards: impl FnMut(P::Guard) -> bool,
    ) -> Result<(), Refusal<P>> {
        self.peek_with(call, now, guards)
    }
}

/// It shows no keys, which are many and may be private.
impl<P: Definition, S, A> fmt::Debug for Gate<P, S, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gate").field("capacity", &self.table.capacity).finish_non_exhaustive()
    }
}
