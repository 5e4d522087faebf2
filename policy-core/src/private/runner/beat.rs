//! The deadlines of a timer that repeats.

use core::time::Duration;

use crate::composite::Composite;
use crate::runner::{Saved, Standing};

/// Each deadline counts from one origin, so that a clock which rounds a period does not add up its error.
#[derive(Clone, Copy, Debug)]
pub struct Beat<Instant> {
    origin: Instant,
    /// From there to the last deadline that it gave.
    elapsed: Duration,
}

impl<Instant: Copy + PartialOrd> Beat<Instant> {
    #[inline]
    pub const fn new(any: Instant) -> Self {
        Self { origin: any, elapsed: Duration::ZERO }
    }

    /// If the timer is overdue, the last deadline that this gave is its first beat after `now`.
    pub fn restore<P: Composite>(saved: &Saved<'_, P>, timer: usize, now: Instant) -> Self {
        let period = P::TIMERS.get(timer).and_then(|timer| timer.duration.fixed()).unwrap_or_default();
        let Some(Standing::Overdue(left)) = saved.standing(timer) else { return Self::new(now) };
        let since_a_beat = left.unsigned_abs().checked_rem(period.as_nanos()).and_then(|it| u64::try_from(it).ok());
        Self { origin: now, elapsed: period.saturating_sub(Duration::from_nanos(since_a_beat.unwrap_or(0))) }
    }

    pub(super) fn last(&self, after: fn(Instant, Duration) -> Option<Instant>) -> Option<Instant> {
        after(self.origin, self.elapsed)
    }

    /// The first deadline after `now` that is a number of periods after `last`, unless the clock never gets there.
    pub(super) fn next(
        &mut self,
        last: Instant,
        period: Duration,
        now: Instant,
        after: fn(Instant, Duration) -> Option<Instant>,
    ) -> Option<Instant> {
        if self.last(after) != Some(last) {
            *self = Self::new(last);
        }
        loop {
            // Doubling skips the missed beats with no division, which a small target does in a library call.
            let has_passed = |stride: &Duration| {
                self.elapsed.checked_add(*stride).and_then(|it| after(self.origin, it)).is_some_and(|it| it <= now)
            };
            let strides = core::iter::successors(Some(period), |stride| stride.checked_add(*stride));
            self.elapsed = self.elapsed.checked_add(strides.take_while(has_passed).last().unwrap_or(period))?;
            let deadline = after(self.origin, self.elapsed)?;
            if deadline > now {
                return Some(deadline);
            }
        }
    }
}
