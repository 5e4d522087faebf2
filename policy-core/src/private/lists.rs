//! Reads items and bits of constant lists, with no path to a panic.

/// `list.get(index).copied()`, which is not a `const fn` yet.
#[inline(always)]
#[expect(clippy::inline_always, reason = "the length is a constant only at the call")]
#[expect(clippy::indexing_slicing, reason = "checked on the same line")]
pub const fn get<T: Copy>(list: &[T], index: usize) -> Option<T> {
    if index < list.len() { Some(list[index]) } else { None }
}

#[inline]
pub const fn get_or<T: Copy>(list: &[T], index: usize, fallback: T) -> T {
    if let Some(item) = get(list, index) { item } else { fallback }
}

#[must_use]
#[inline]
pub const fn bit(bits: &[u8], index: usize) -> bool {
    get_or(bits, index / 8, 0) >> (index % 8) & 1 == 1
}

/// The bit at a row and column of a matrix. Where `usize` has 16 bits, it can count the bytes but not the bits.
#[must_use]
#[inline]
pub const fn matrix_bit(bits: &[u8], columns: usize, row: usize, column: usize) -> bool {
    let index = (row as u64).wrapping_mul(columns as u64).wrapping_add(column as u64);
    get_or(bits, (index / 8) as usize, 0) >> (index % 8) & 1 == 1
}
