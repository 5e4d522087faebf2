//! What a runner with timers goes on from.

use core::time::Duration;

use crate::__private::Backend;
use crate::composite::{Composite, Machine, Timer};
use crate::runner_snapshot::{Entry, entries};
use crate::{RestoreError, Symbol};

/// What becomes of a running timer whose deadline was not saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timers {
    /// It is due, and fires before any event. That is safe for a timer that ends a permission.
    Expired,
    /// It runs for its whole duration from the restore. That is safe for a timer that ends a lockout.
    StartAnew,
}

/// A machine with what is left of its deadlines: what `Runner::restore` takes if the policy has timers.
#[derive(Debug)]
pub struct Saved<'a, P: Composite> {
    pub(crate) machine: Machine<P>,
    bytes: &'a [u8],
    elapsed: Duration,
    unsaved: Timers,
}

/// Where a restored timer stands.
#[derive(Clone, Copy)]
pub(crate) enum Standing {
    /// The lower the number, the earlier it was due.
    Overdue(i128),
    Left(Duration),
    Never,
    StartsAnew,
}

impl<'a, P: Composite> Saved<'a, P> {
    /// Opens what a runner's `save` gave, `elapsed` after that call. Take `elapsed` from a clock that outlasts
    /// the program, such as the wall clock.
    ///
    /// # Errors
    /// Those of `Machine::restore`, and [`RestoreError::NoDeadline`] if a timer runs whose deadline the bytes lack.
    /// They are then a bare machine's snapshot, or that of a version without this timer.
    pub fn open(bytes: &'a [u8], elapsed: Duration) -> Result<Self, RestoreError> {
        let saved = Self::open_or(bytes, elapsed, Timers::Expired)?;
        match saved.machine.timers().find(|timer| saved.entry(timer).is_none()) {
            Some(timer) => Err(RestoreError::NoDeadline { timer: timer.event.name() }),
            None => Ok(saved),
        }
    }

    /// As [`open`](Self::open), where `unsaved` stands in for the deadlines that the bytes lack.
    ///
    /// # Errors
    /// Those of `Machine::restore`.
    pub fn open_or(bytes: &'a [u8], elapsed: Duration, unsaved: Timers) -> Result<Self, RestoreError> {
        let is_all = |erased: u8| !bytes.is_empty() && bytes.iter().all(|&byte| byte == erased);
        let machine = Machine::restore(bytes).map_err(|error| match error {
            // A runner's snapshots have many lengths, so these bytes have lost the start that says which.
            RestoreError::WrongLength { .. } | RestoreError::OtherLength { .. } => {
                if is_all(0) || is_all(0xff) {
                    RestoreError::Erased
                } else {
                    RestoreError::Corrupt
                }
            }
            other => other,
        })?;
        Ok(Self { machine, bytes, elapsed, unsaved })
    }

    /// A bare machine, which has no deadlines.
    #[must_use]
    pub const fn bare(machine: Machine<P>, timers: Timers) -> Self {
        Self { machine, bytes: &[], elapsed: Duration::ZERO, unsaved: timers }
    }

    /// The machine, as for finding out which states need a value.
    #[must_use]
    pub const fn machine(&self) -> &Machine<P> {
        &self.machine
    }

    fn entry(&self, timer: &Timer<P>) -> Option<Entry> {
        let id = Entry::id(timer.event.name());
        entries(self.bytes).find(|entry| entry.id == id && entry.fits(timer.duration.fixed()))
    }

    /// For the timer of this index, if it runs.
    pub(crate) fn standing(&self, timer: usize) -> Option<Standing> {
        let timer = P::TIMERS.get(timer).filter(|_| P::Backend::is_running(&self.machine.place, timer))?;
        let Some(entry) = self.entry(timer) else {
            return Some(match self.unsaved {
                Timers::Expired => Standing::Overdue(i128::MIN),
                Timers::StartAnew => Standing::StartsAnew,
            });
        };
        let Some(left) = entry.left_if_it_lasts(timer.duration.fixed()) else { return Some(Standing::Never) };
        let left = left.saturating_sub_unsigned(self.elapsed.as_nanos());
        Some(if left > 0 {
            Standing::Left(Duration::from_nanos(u64::try_from(left).unwrap_or(u64::MAX)))
        } else {
            Standing::Overdue(left)
        })
    }
}

/// The bound of `Runner::restore` for a policy with timers. Only [`Saved`] meets it.
#[diagnostic::on_unimplemented(
    message = "a bare machine does not say what is left of its timers",
    label = "this needs a `policy_core::runner::Saved`",
    note = "store `runner.save(now)`, and pass `Saved::open(&bytes, elapsed)?`",
    note = "or say what becomes of them: `Saved::bare(machine, Timers::Expired)`, or `Timers::StartAnew`"
)]
pub trait IntoSaved<'a, P: Composite> {
    /// Itself.
    fn into_saved(self) -> Saved<'a, P>;
}

impl<'a, P: Composite> IntoSaved<'a, P> for Saved<'a, P> {
    fn into_saved(self) -> Self {
        self
    }
}
