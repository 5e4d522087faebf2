//! Reads the transition table that `policy-macros` encodes. `docs/performance.md` has the reasons.
//!
//! A cell holds the next state and an outcome: an action's index, then one value for "no action",
//! then one for "refused". Tables are byte strings, which rustc reads at once whatever their size.
//! Everything here is inlined into code where the table is a constant, so one layout is left.

#![expect(clippy::inline_always, reason = "a call would keep every layout, and every table, in flash")]

use super::{get, get_or};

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
    /// The outcome is the high one. A cursor may be the whole cell.
    Nibbles(&'static [u8]),
    /// A row has all its next states, then all its outcomes: a scaled index would slow each load by a cycle.
    Bytes(&'static [u8]),
    Words(&'static [u8]),
}

/// For each event, one word with a field for each state's next cursor.
///
/// A shift takes a cycle where a load takes four or five. The cursor keeps stray high bits, since
/// a shift ignores them.
#[derive(Clone, Copy, Debug)]
pub enum Shifts {
    None,
    /// Up to 10 states. The cursor is the shift itself.
    SixBits(&'static [u64]),
    /// Up to 16 states. The cursor is the state.
    FourBits(&'static [u64]),
}

#[derive(Clone, Copy, Debug)]
pub struct Table {
    pub states: usize,
    pub cells: Cells,
    pub shifts: Shifts,
}

/// Whether the target has a cheap 64-bit shift, and memory to spend on speed. Others keep only the cells.
pub const IS_WIDE: bool = cfg!(target_pointer_width = "64");

/// An outcome past every other.
const OUT_OF_RANGE: usize = usize::MAX;

impl Table {
    #[inline(always)]
    const fn shifts(self) -> Shifts {
        if IS_WIDE { self.shifts } else { Shifts::None }
    }

    /// With shifts, each event has a reply for every value that a cursor's field can hold.
    #[inline(always)]
    pub(super) const fn replies_an_event(self) -> Option<usize> {
        match self.shifts() {
            Shifts::None => None,
            Shifts::SixBits(_) => Some(64),
            Shifts::FourBits(_) => Some(16),
        }
    }

    /// The bits of a cursor that are its state. Bytes and nibbles are padded, so that any state within this mask can
    /// index their last row with no bounds check.
    #[inline(always)]
    const fn state_mask<const WIDE: bool>(self) -> usize {
        match self.cells {
            Cells::Bytes(_) => byte_mask::<WIDE>(self.states),
            Cells::Words(_) if WIDE => usize::MAX,
            _ => low_bits(self.states),
        }
    }

    #[must_use]
    #[inline(always)]
    pub const fn cursor_of(self, state: usize) -> usize {
        if matches!(self.shifts(), Shifts::SixBits(_)) { state.wrapping_mul(6) } else { state }
    }

    #[must_use]
    #[inline(always)]
    pub const fn state_of(self, cursor: usize) -> usize {
        self.state_on::<IS_WIDE>(cursor)
    }

    /// A cursor's state as either kind of target reads it, so that a test can run both.
    #[must_use]
    #[inline(always)]
    pub const fn state_on<const WIDE: bool>(self, cursor: usize) -> usize {
        match self.shifts {
            Shifts::SixBits(_) if WIDE => (cursor & 63) / 6,
            Shifts::FourBits(_) if WIDE => cursor & 15,
            _ => cursor & self.state_mask::<WIDE>(),
        }
    }

    /// The next cursor, and the place of the reply. Without shifts that is the outcome.
    #[must_use]
    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "only the low bits mean anything")]
    pub const fn step(self, cursor: usize, event: usize) -> (usize, usize) {
        let (words, shift, place) = match self.shifts() {
            Shifts::None => return self.cell(self.state_of(cursor), event),
            Shifts::SixBits(words) => (words, cursor & 63, (event << 6).wrapping_add(cursor & 63)),
            Shifts::FourBits(words) => (words, cursor << 2 & 63, (event << 4).wrapping_add(cursor & 15)),
        };
        ((get_or(words, event, 0) >> shift) as usize, place)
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
            Cells::Bytes(cells) => {
                let next = tail(cells, event.wrapping_mul(self.states).wrapping_mul(2));
                match (get(next, state), get(tail(next, self.states), state)) {
                    (Some(next), Some(outcome)) => (next as usize, outcome as usize),
                    _ => (0, OUT_OF_RANGE),
                }
            }
            Cells::Words(cells) => match get(cells.as_chunks().0, index) {
                Some([n0, n1, o0, o1]) => {
                    (u16::from_le_bytes([n0, n1]) as usize, u16::from_le_bytes([o0, o1]) as usize)
                }
                None => (state, OUT_OF_RANGE),
            },
        }
    }
}

/// `&cells[start..]`. Finding the row first leaves only a load between one state and the next.
#[must_use]
#[inline(always)]
pub const fn tail<T>(cells: &[T], start: usize) -> &[T] {
    if let Some((_, tail)) = cells.split_at_checked(start) { tail } else { &[] }
}

/// A wide target has room for any byte, since a mask would slow each step by a cycle.
#[inline(always)]
const fn byte_mask<const WIDE: bool>(states: usize) -> usize {
    if WIDE { 0xff } else { low_bits(states) }
}

/// As many as count so many states.
#[inline(always)]
const fn low_bits(states: usize) -> usize {
    match states.checked_next_power_of_two() {
        Some(power) => power.wrapping_sub(1),
        None => usize::MAX,
    }
}

/// The length of `Cells::Bytes` with its padding.
#[must_use]
pub const fn padded_len(len: usize, states: usize) -> usize {
    len.wrapping_add(byte_mask::<IS_WIDE>(states).wrapping_add(1).saturating_sub(states))
}

/// It only runs during the build.
#[must_use]
pub const fn padded<const LEN: usize>(bytes: &[u8]) -> [u8; LEN] {
    let mut padded = [0; LEN];
    padded.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
    padded
}
