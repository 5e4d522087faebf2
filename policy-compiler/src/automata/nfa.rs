//! An NFA with one start and one accepting state, and Thompson's builders for it.

use std::ops::Range;

use crate::model::{ActionId, EventId};

#[derive(Default)]
pub(crate) struct NfaState {
    pub(crate) epsilons: Vec<usize>,
    pub(crate) moves: Vec<(EventId, usize)>,
    /// With the place of its `act`.
    pub(crate) action: Option<(ActionId, Range<usize>)>,
    /// The `not` that this state belongs to, numbered in the order of building.
    pub(crate) complement: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Nfa {
    pub(crate) states: Vec<NfaState>,
    pub(crate) start: usize,
    pub(crate) accept: usize,
    /// How many there are.
    pub(crate) complements: usize,
}

/// The start and the accepting state of a part of the NFA.
#[derive(Clone, Copy)]
pub(crate) struct Ends {
    pub(crate) start: usize,
    pub(crate) accept: usize,
}

impl Nfa {
    fn add(&mut self) -> usize {
        self.states.push(NfaState::default());
        self.states.len() - 1
    }

    pub(super) fn ends(&mut self) -> Ends {
        Ends { start: self.add(), accept: self.add() }
    }

    pub(super) fn link(&mut self, from: usize, to: usize) {
        self.states[from].epsilons.push(to);
    }

    pub(crate) fn epsilon(&mut self) -> Ends {
        let ends = self.ends();
        self.link(ends.start, ends.accept);
        ends
    }

    pub(crate) fn one_of(&mut self, events: &[EventId]) -> Ends {
        let ends = self.ends();
        self.states[ends.start].moves = events.iter().map(|&event| (event, ends.accept)).collect();
        ends
    }

    pub(crate) fn sequence(&mut self, parts: &[Ends]) -> Ends {
        let joined = parts.iter().copied().reduce(|before, part| {
            self.link(before.accept, part.start);
            Ends { start: before.start, accept: part.accept }
        });
        joined.unwrap_or_else(|| self.epsilon())
    }

    pub(crate) fn union(&mut self, parts: &[Ends]) -> Ends {
        let ends = self.ends();
        for part in parts {
            self.link(ends.start, part.start);
            self.link(part.accept, ends.accept);
        }
        ends
    }

    pub(crate) fn star(&mut self, inner: Ends) -> Ends {
        let ends = self.union(&[inner]);
        self.link(ends.start, ends.accept);
        self.link(inner.accept, inner.start);
        ends
    }
}
