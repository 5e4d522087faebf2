//! An instant from a counter that wraps.

use core::time::Duration;

/// An instant of a counter that has `BITS` bits and counts up `HZ` times a second.
///
/// It counts the wraps too, so a timer may be longer than the counter's period. For that, call
/// [`follow`](Self::follow) at least twice in each period.
///
/// ```
/// use core::time::Duration;
/// use policy_core::runner::Ticks;
///
/// let mut now = Ticks::<1000>::new(u32::MAX - 1);
/// let deadline = now.checked_add(Duration::from_millis(5)).unwrap();
/// assert!(now.follow(2) < deadline);
/// assert_eq!(now.until(deadline), 1);
/// assert!(now.follow(3) == deadline);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticks<const HZ: u32, const BITS: u32 = 32>(u64);

impl<const HZ: u32, const BITS: u32> Ticks<HZ, BITS> {
    const MASK: u32 = {
        assert!(HZ > 0 && matches!(BITS, 1..=32), "a counter has a rate, and from 1 to 32 bits");
        u32::MAX >> (32 - BITS)
    };

    /// The instant of a first reading.
    #[must_use]
    pub const fn new(count: u32) -> Self {
        Self((count & Self::MASK) as u64)
    }

    /// Moves on to a later reading, and returns that instant.
    ///
    /// A reading that is up to an eighth of the period old, such as an interrupt's from just before the last
    /// call, counts as no time.
    #[expect(clippy::return_self_not_must_use, reason = "moving on is of use by itself")]
    pub const fn follow(&mut self, count: u32) -> Self {
        let age = self.count().wrapping_sub(count) & Self::MASK;
        if age > Self::MASK / 8 {
            self.0 = self.0.saturating_add((age.wrapping_neg() & Self::MASK) as u64);
        }
        *self
    }

    /// What the counter reads at this instant.
    #[must_use]
    #[expect(clippy::cast_possible_truncation, reason = "the counter wraps")]
    pub const fn count(self) -> u32 {
        self.0 as u32 & Self::MASK
    }

    /// The ticks from here to `later`, or 0 if that has passed.
    #[must_use]
    pub const fn until(self, later: Self) -> u64 {
        later.0.saturating_sub(self.0)
    }

    /// The first tick that is `duration` or more later, unless 64 bits cannot count that far.
    #[must_use]
    #[inline]
    pub fn checked_add(self, duration: Duration) -> Option<Self> {
        let part = u64::from(duration.subsec_nanos()).checked_mul(HZ.into())?.div_ceil(1_000_000_000);
        duration.as_secs().checked_mul(HZ.into())?.checked_add(part)?.checked_add(self.0).map(Self)
    }
}
