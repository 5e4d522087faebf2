//! Steps all rules of two states that share a word at once. Most rules are such, and one by one each would
//! wait for the word that the last has written.

/// What one event does to the standings of two bits in one word.
pub(super) struct TwoStateRules {
    pub word: usize,
    /// The low bit of each standing that the event moves.
    lows: u64,
    /// For each of the four standings, in the place of each rule: the next one, and whether it is a violation.
    next: [u64; 4],
    violates: [u64; 4],
}

impl TwoStateRules {
    pub(super) fn new(word: usize) -> Self {
        Self { word, lows: 0, next: [0; 4], violates: [0; 4] }
    }

    pub(super) fn add(&mut self, shift: u32, cells: [(u32, bool); 4]) {
        self.lows |= 1 << shift;
        for (standing, (next, violates)) in cells.into_iter().enumerate() {
            self.next[standing] |= u64::from(next) << shift;
            self.violates[standing] |= u64::from(violates) << shift;
        }
    }

    /// The next word, and the low bits of the rules that the step violates.
    #[inline]
    pub(super) fn step(&self, word: u64) -> (u64, u64) {
        let [low, high] = [word, word >> 1].map(|bits| (bits & self.lows) * 0b11);
        let pick = |mask: u64, clear: u64, set: u64| (clear & !mask) | (set & mask);
        let look_up = |all: &[u64; 4]| pick(high, pick(low, all[0], all[1]), pick(low, all[2], all[3]));
        (pick(self.lows * 0b11, word, look_up(&self.next)), look_up(&self.violates))
    }
}
