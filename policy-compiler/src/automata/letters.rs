//! The events of an NFA, in classes that it cannot tell apart.
//!
//! With `any` or `except`, thousands of events may move every state alike. The subset construction
//! then works once a class, not once an event.

use super::nfa::Nfa;
use crate::model::EventId;
use crate::search::interner::Interner;

pub(super) struct LetterClasses {
    /// The events on the NFA's edges, in order.
    pub(super) letters: Vec<EventId>,
    /// For each letter, its class. Classes are numbered in the order of their first letters.
    pub(super) classes: Vec<usize>,
    /// For each class, its first letter.
    pub(super) firsts: Vec<EventId>,
    /// For each NFA state, its edges as a class and a target.
    pub(super) moves: Vec<Vec<(usize, usize)>>,
}

impl LetterClasses {
    pub(super) fn of(nfa: &Nfa, events: usize) -> Self {
        // For each event, the source and the target of each of its edges in turn.
        let mut edges: Vec<Vec<usize>> = vec![Vec::new(); events];
        for (source, state) in nfa.states.iter().enumerate() {
            for &(event, target) in &state.moves {
                edges[event.index()].extend_from_slice(&[source, target]);
            }
        }
        let moves = vec![Vec::new(); nfa.states.len()];
        let mut this = Self { letters: Vec::new(), classes: Vec::new(), firsts: Vec::new(), moves };
        let mut known = Interner::new();
        for (event, edges) in edges.into_iter().enumerate().filter(|(_, edges)| !edges.is_empty()) {
            let class = known.intern(&edges);
            this.letters.push(EventId::new(event));
            this.classes.push(class);
            if class == this.firsts.len() {
                this.firsts.push(EventId::new(event));
                for edge in edges.chunks_exact(2) {
                    this.moves[edge[0]].push((class, edge[1]));
                }
            }
        }
        this
    }
}
