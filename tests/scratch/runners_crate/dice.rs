/// A choice among `count` that depends only on how many lines have been logged, so the model can make it too.
pub fn roll(lines: usize, count: usize) -> usize {
    ((lines + 1).wrapping_mul(0x9e37_79b9).wrapping_mul(lines + 7) >> 13 & 0xffff) % count
}
