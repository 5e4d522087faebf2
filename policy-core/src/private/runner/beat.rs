//! The deadlines of a timer that repeats.

use core::time::Duration;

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

    /// The first deadline after `now` that is a number of periods after `last`, unless the clock never gets there.
    pub(super) fn next(
        &mut self,
        last: Instant,
        period: Duration,
        now: Instant,
        after: fn(Instant, Duration) -> Option<Instant>,
    ) -> Option<Instant> {
        if after(self.origin, self.elapsed) != Some(last) {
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
