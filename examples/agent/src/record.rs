//! The state file: when it was saved, and the gate's snapshot.
//!
//! The time is in microseconds since 1970, as 16 bytes in little-endian order, and then again with each bit inverted.
//! The snapshot's checksum does not cover it, and a damaged time could end every window.

use std::time::Duration;

/// The contents of a state file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// The wall clock's time since 1970.
    pub saved_at: Duration,
    pub snapshot: &'a [u8],
}

impl<'a> Record<'a> {
    /// There is none if the time is cut short or damaged.
    #[must_use]
    pub fn from_bytes(bytes: &'a [u8]) -> Option<Self> {
        let (time, rest) = bytes.split_first_chunk()?;
        let (inverted, snapshot) = rest.split_first_chunk()?;
        let micros = u128::from_le_bytes(*time);
        let saved_at = Duration::from_micros(micros.try_into().ok()?);
        (micros == !u128::from_le_bytes(*inverted)).then_some(Self { saved_at, snapshot })
    }

    #[must_use]
    pub fn to_bytes(self) -> Vec<u8> {
        let micros = self.saved_at.as_micros();
        [&micros.to_le_bytes(), &(!micros).to_le_bytes(), self.snapshot].concat()
    }
}
