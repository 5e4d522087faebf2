//! Packs each kind of machine into the numbers that policy-core's `private/` reads. The macro only spells them.

pub mod flat;
pub mod gate;
pub mod snapshots;
pub mod statechart;
pub mod system;

/// An outcome and a number, whose meanings each table gives.
type Cell = [usize; 2];

/// Numbers of one width, little-endian.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numbers {
    /// 1, 2, 3, 4 or 8 bytes.
    pub width: usize,
    /// All of them, end to end.
    pub bytes: Vec<u8>,
}

impl Numbers {
    /// As narrow as the greatest allows.
    #[must_use]
    pub fn new(numbers: &[u64]) -> Self {
        let width = bits_for(numbers.iter().fold(0, |all, number| all | number)).div_ceil(8).max(1);
        let width = if width > 4 { 8 } else { width };
        let mut bytes = Vec::with_capacity(width * numbers.len());
        for number in numbers {
            bytes.extend_from_slice(&number.to_le_bytes()[..width]);
        }
        Self { width, bytes }
    }

    /// Each outcome above its number, and how many low bits the numbers take.
    fn of_cells(cells: &[Cell]) -> (Self, usize) {
        let shift = bits_for(cells.iter().fold(0, |all, cell| all | cell[1] as u64));
        let cells: Vec<u64> =
            cells.iter().map(|&[outcome, number]| (outcome as u64) << shift | number as u64).collect();
        (Self::new(&cells), shift)
    }

    /// Where each list begins and the last ends, and then their items, end to end.
    fn of_lists<'a>(lists: impl Iterator<Item = &'a [usize]>) -> (Self, Self) {
        let mut bounds = vec![0];
        let mut items = Vec::new();
        for list in lists {
            items.extend(list.iter().map(|&item| item as u64));
            bounds.push(items.len() as u64);
        }
        (Self::new(&bounds), Self::new(&items))
    }
}

fn bits_for(number: u64) -> usize {
    (u64::BITS - number.leading_zeros()) as usize
}

/// Eight flags to a byte, the first in the lowest bit, as policy-core's `bit` reads them.
pub fn bits(flags: impl IntoIterator<Item = bool>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (at, flag) in flags.into_iter().enumerate() {
        if at % 8 == 0 {
            bytes.push(0);
        }
        bytes[at / 8] |= u8::from(flag) << (at % 8);
    }
    bytes
}

/// What policy-core's `matrix_bit` reads, from the columns that are set in each row.
fn matrix(width: usize, rows: impl ExactSizeIterator<Item = impl Iterator<Item = usize>>) -> Vec<u8> {
    let mut bytes = vec![0_u8; (width * rows.len()).div_ceil(8)];
    for (row, columns) in rows.enumerate() {
        for bit in columns.map(|column| row * width + column) {
            bytes[bit / 8] |= 1 << (bit % 8);
        }
    }
    bytes
}
