//! Reads the transition table that `policy-macros` encodes. `docs/performance.md` has the reasons.
//!
//! A cell holds the next state and an outcome: an action's index, then one value for "no action",
//! then one for "refused". Tables are byte strings, which rustc reads at once whatever their size.
//! Everything here is inlined into code where the table is a constant, so one layout is left.

#![expect(clippy::inline_always, reason = "a call would keep every layout, and every table, in flash")]

use super::get;

/// A machine's place in its table.
pub trait Cursor: Copy + Send + Sync + 'static {
    fn widen(self) -> usize;
    fn narrow(wide: usize) -> Self;
}

macro_rules! cursor {
    ($integer:ty) => {
        impl Cursor for $integer {
            #[inline(always)]
            fn widen(self) -> usize {
                usize::from(self)
            }

            #[inline(always)]
            #[expect(clippy::cast_possible_truncation, reason = "only the low bits mean anything")]
            fn narrow(wide: usize) -> Self {
                wide as Self
            }
        }
    };
}
cursor!(u8);
cursor!(u16);

/// A row of states for each event. The variants say how wide the two halves of a cell are.
#[derive(Clone, Copy, Debug)]
pub enum Cells {
    Nibbles(&'static [u8]),
    Bytes(&'static [u8]),
    Words(&'static [u8]),
}

/// For each event, one word of next cursors and one of outcomes, with a field for each state.
///
/// A shift takes a cycle where a load takes four or five. The cursor keeps stray high bits, since
/// a shift ignores them.
#[derive(Clone, Copy, Debug)]
pub enum Shifts {
    None,
    /// Up to 10 states. The cursor is the shift itself.
    SixBits(&'static [[u64; 2]]),
    /// Up to 16 states. The cursor is the state.
    FourBits(&'static [[u64; 2]]),
}

#[derive(Clone, Copy, Debug)]
pub struct Table {
    pub states: usize,
    pub cells: Cells,
    pub shifts: Shifts,
}

/// An outcome past every other.
const OUT_OF_RANGE: usize = usize::MAX;

impl Table {
    /// Narrower targets have no cheap 64-bit shift, and want the smaller table.
    #[inline(always)]
    const fn shifts(self) -> Shifts {
        if cfg!(target_pointer_width = "64") { self.shifts } else { Shifts::None }
    }

    #[must_use]
    #[inline(always)]
    pub const fn cursor_of(self, state: usize) -> usize {
        if matches!(self.shifts(), Shifts::SixBits(_)) { state.wrapping_mul(6) } else { state }
    }

    #[must_use]
    #[inline(always)]
    pub const fn state_of(self, cursor: usize) -> usize {
        match self.shifts() {
            Shifts::None => cursor,
            Shifts::SixBits(_) => (cursor & 63) / 6,
            Shifts::FourBits(_) => cursor & 15,
        }
    }

    /// The next cursor, and the outcome.
    #[must_use]
    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "only the low bits mean anything")]
    pub const fn step(self, cursor: usize, event: usize) -> (usize, usize) {
        let (rows, shift, mask) = match self.shifts() {
            Shifts::None => return self.cell(cursor, event),
            Shifts::SixBits(rows) => (rows, cursor & 63, 63),
            Shifts::FourBits(rows) => (rows, cursor << 2 & 63, 15),
        };
        match get(rows, event) {
            Some([next, outcomes]) => ((next >> shift) as usize, (outcomes >> shift) as usize & mask),
            None => (cursor, OUT_OF_RANGE),
        }
    }

    /// The next state, and the outcome.
    #[must_use]
    #[inline(always)]
    pub const fn cell(self, state: usize, event: usize) -> (usize, usize) {
        let index = event.wrapping_mul(self.states).wrapping_add(state);
        match self.cells {
            Cells::Nibbles(cells) => match get(cells, index) {
                Some(cell) => (cell as usize & 15, cell as usize >> 4),
                None => (state, OUT_OF_RANGE),
            },
            Cells::Bytes(cells) => match get(cells.as_chunks().0, index) {
                Some([next, outcome]) => (next as usize, outcome as usize),
                None => (state, OUT_OF_RANGE),
            },
            Cells::Words(cells) => match get(cells.as_chunks().0, index) {
                Some([n0, n1, o0, o1]) => {
                    (u16::from_le_bytes([n0, n1]) as usize, u16::from_le_bytes([o0, o1]) as usize)
                }
                None => (state, OUT_OF_RANGE),
            },
        }
    }
}
