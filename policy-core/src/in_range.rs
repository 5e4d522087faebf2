//! The value of a parameter that has a range.

use core::fmt;

/// A number from `MIN` to `MAX`. The proofs cover those values of a parameter, so no other can be given.
///
/// ```
/// use policy_core::InRange;
///
/// const THREE: InRange<1, 5> = InRange::of::<3>();
/// assert_eq!(InRange::new(3), Ok(THREE));
/// assert!(InRange::<1, 5>::new(6).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InRange<const MIN: i64, const MAX: i64>(i64);

/// A number is outside the range of its parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[error("{value} is outside the range {min}..={max}")]
#[non_exhaustive]
pub struct OutOfRange {
    /// The number.
    pub value: i64,
    /// The least that the parameter can be.
    pub min: i64,
    /// The greatest.
    pub max: i64,
}

impl<const MIN: i64, const MAX: i64> InRange<MIN, MAX> {
    /// A number that the program has worked out or read.
    ///
    /// # Errors
    /// If it is outside the range.
    pub const fn new(value: i64) -> Result<Self, OutOfRange> {
        if MIN <= value && value <= MAX { Ok(Self(value)) } else { Err(OutOfRange { value, min: MIN, max: MAX }) }
    }

    /// A number that is known at build time. One outside the range does not compile.
    #[must_use]
    pub const fn of<const VALUE: i64>() -> Self {
        const { assert!(MIN <= VALUE && VALUE <= MAX, "this value is outside the range of its parameter") }
        Self(VALUE)
    }

    /// The number.
    #[must_use]
    pub const fn get(self) -> i64 {
        self.0
    }
}

impl<const MIN: i64, const MAX: i64> fmt::Display for InRange<MIN, MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
