//! A gate's own time, in microseconds.

use core::time::Duration;

/// Later than any time.
pub(super) const NEVER: u64 = u64::MAX;
/// The clock stops here, after 146,000 years, so that a time leaves two bits of its word free.
pub(super) const LATEST: u64 = u64::MAX >> 2;

/// It never runs backwards, and a restored one goes on from where it was saved.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    latest: u64,
    /// What to add to a reading.
    offset: i64,
}

impl Clock {
    pub(super) const START: Self = Self { latest: 0, offset: 0 };

    /// The clock that shows `time` when the program's reads `reading`.
    pub(super) fn showing(time: u64, reading: Duration) -> Self {
        let latest = time.min(LATEST);
        Self { latest, offset: latest.wrapping_sub(microseconds(reading)).cast_signed() }
    }

    #[inline]
    pub(super) fn at(self, reading: Duration) -> u64 {
        microseconds(reading).saturating_add_signed(self.offset).min(LATEST).max(self.latest)
    }

    /// How far a reading is behind. Time stands still until it has caught up.
    #[inline]
    pub(super) fn lag(self, reading: Duration) -> Duration {
        let ahead = self.latest.saturating_add_signed(self.offset.saturating_neg());
        Duration::from_micros(ahead.saturating_sub(microseconds(reading)))
    }

    #[inline]
    pub(super) fn advance(&mut self, reading: Duration) -> u64 {
        self.latest = self.at(reading);
        self.latest
    }
}

#[inline]
pub(super) fn microseconds(duration: Duration) -> u64 {
    duration.as_secs().saturating_mul(1_000_000).saturating_add(duration.subsec_micros().into()).min(LATEST)
}
