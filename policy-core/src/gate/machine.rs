//! Reads the tables of a rule that is an expression, a chart or a statechart. `tables/gate.rs` of the compiler packs them.

use crate::__private::Numbers;

/// A *node* is 0 to refuse, from 1 for each state to go there, and after those for each question to ask it.
#[doc(hidden)]
#[derive(Debug)]
pub struct Machine {
    pub states: usize,
    pub start: u16,
    /// For each column, an event and a mask of its mentions. Sorted.
    pub letters: &'static [(u16, u32)],
    /// A node for each state and letter.
    pub cells: Numbers,
    /// For each question: its guard, the node for no, and the node for yes.
    pub questions: Numbers,
}

impl Machine {
    /// The state that follows, if there is a step.
    pub(super) fn next(&self, state: usize, letter: (u16, u32), mut ask: impl FnMut(usize) -> bool) -> Option<usize> {
        let column = self.letters.binary_search(&letter).ok()?;
        let mut node = self.cells.index(state.wrapping_mul(self.letters.len()).wrapping_add(column));
        while let Some(question) = node.checked_sub(1)?.checked_sub(self.states) {
            let first = question.wrapping_mul(3);
            let holds = ask(self.questions.index(first));
            node = self.questions.index(first.wrapping_add(if holds { 2 } else { 1 }));
        }
        node.checked_sub(1)
    }

    /// The word that an instance keeps in `state`. As for every rule, that of the start is zero.
    #[inline]
    pub(super) fn word(&self, state: usize) -> u64 {
        state as u64 ^ u64::from(self.start)
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "a state has 16 bits")]
    pub(super) fn state(&self, word: u64) -> u16 {
        word as u16 ^ self.start
    }
}
