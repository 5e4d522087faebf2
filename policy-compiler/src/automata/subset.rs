//! The subset construction. Its state numbers are part of the language: breadth first from the
//! start, over the expression's own events in order, with the empty subset taking a number too.
//!
//! A subset is keyed by its kernel, the states that an event led to before their ε-closure. No
//! ε-edge enters a state that an event does, so kernels and closures match one to one, and a
//! closure is computed once a state instead of once an edge.

use super::thompson::Nfa;
use crate::explorer::Explorer;
use crate::limits::{Budget, check_cells, too_many_states};
use crate::{ActionId, Diagnostic, EventId};

pub(crate) struct DfaState {
    pub(crate) action: Option<ActionId>,
    pub(crate) accepting: bool,
}

pub(crate) struct Dfa {
    pub(crate) letters: Vec<EventId>,
    pub(crate) states: Vec<DfaState>,
    /// A row of letters for each state.
    pub(crate) targets: Vec<usize>,
    pub(crate) dead: Option<usize>,
    pub(crate) kernels: Explorer<Vec<usize>>,
    /// The first state with two different actions, and its NFA states that carry one.
    pub(crate) conflict: Option<(usize, Vec<usize>)>,
    /// For each of the NFA's complements, the first state that is inside it.
    pub(crate) first_inside: Vec<Option<usize>>,
}

impl Dfa {
    pub(crate) fn row(&self, state: usize) -> impl Iterator<Item = (EventId, usize)> {
        let row = &self.targets[state * self.letters.len()..];
        self.letters.iter().copied().zip(row.iter().copied())
    }

    fn add_state(&mut self, nfa: &Nfa, closure: &[usize]) {
        let number = self.states.len();
        let mut state = DfaState { action: None, accepting: false };
        let mut ambiguous = false;
        for &member in closure {
            let nfa_state = &nfa.states[member];
            if let Some((action, _)) = nfa_state.action {
                ambiguous |= *state.action.get_or_insert(action) != action;
            }
            if let Some(complement) = nfa_state.complement {
                self.first_inside[complement].get_or_insert(number);
            }
            state.accepting |= member == nfa.accept || nfa_state.action.is_some();
        }
        if ambiguous && self.conflict.is_none() {
            self.conflict =
                Some((number, closure.iter().copied().filter(|&it| nfa.states[it].action.is_some()).collect()));
        }
        self.states.push(state);
    }
}

pub(crate) fn determinize(nfa: &Nfa, events: usize, max_states: u16, budget: &mut Budget) -> Result<Dfa, Diagnostic> {
    let mut dfa = Dfa {
        letters: letters(nfa, events),
        states: Vec::new(),
        targets: Vec::new(),
        dead: None,
        kernels: Explorer::new(vec![nfa.start]),
        conflict: None,
        first_inside: vec![None; nfa.complements.len()],
    };
    let mut column = vec![0; events];
    for (index, letter) in dfa.letters.iter().enumerate() {
        column[letter.index()] = index;
    }
    let mut last_seen_in = vec![usize::MAX; nfa.states.len()];
    let mut next_kernels: Vec<Vec<usize>> = vec![Vec::new(); dfa.letters.len()];

    while dfa.states.len() < dfa.kernels.nodes.len() {
        if dfa.kernels.nodes.len() > usize::from(max_states) {
            return Err(too_many_states(max_states));
        }
        check_cells(dfa.kernels.nodes.len() - 1, dfa.letters.len())?;
        let number = dfa.states.len();
        let closure = epsilon_closure(nfa, &dfa.kernels.nodes[number], number, &mut last_seen_in);
        budget.spend(4 * closure.len() + 2 * dfa.letters.len())?;
        dfa.add_state(nfa, &closure);

        for &member in &closure {
            let moves = &nfa.states[member].moves;
            budget.spend(4 * moves.len())?;
            for &(event, target) in moves {
                next_kernels[column[event.index()]].push(target);
            }
        }
        for (index, kernel) in next_kernels.iter_mut().enumerate() {
            let target = if let (true, Some(dead)) = (kernel.is_empty(), dfa.dead) {
                dead
            } else {
                budget.spend(Budget::LOOKUP + 6 * kernel.len())?;
                kernel.sort_unstable();
                kernel.dedup();
                dfa.kernels.visit(number, dfa.letters[index], kernel)
            };
            if kernel.is_empty() {
                dfa.dead = Some(target);
            }
            dfa.targets.push(target);
            kernel.clear();
        }
    }
    Ok(dfa)
}

/// The events on the NFA's edges, in order.
fn letters(nfa: &Nfa, events: usize) -> Vec<EventId> {
    let mut seen = vec![false; events];
    let all = nfa.states.iter().flat_map(|state| &state.moves).map(|&(event, _)| event);
    let mut letters: Vec<EventId> = all.filter(|event| !std::mem::replace(&mut seen[event.index()], true)).collect();
    letters.sort_unstable();
    letters
}

/// `last_seen_in` holds the last subset that each NFA state joined, so it never needs clearing.
fn epsilon_closure(nfa: &Nfa, kernel: &[usize], subset: usize, last_seen_in: &mut [usize]) -> Vec<usize> {
    let mut closure = kernel.to_vec();
    let mut next = 0;
    while next < closure.len() {
        for &target in &nfa.states[closure[next]].epsilons {
            if last_seen_in[target] != subset {
                last_seen_in[target] = subset;
                closure.push(target);
            }
        }
        next += 1;
    }
    closure
}
