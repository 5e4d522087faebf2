//! The subset construction. Its state numbers are part of the language: breadth first from the
//! start, over the expression's own events in order, with the empty subset taking a number too.
//!
//! A subset is keyed by its kernel, the states that an event led to before their ε-closure. No
//! ε-edge enters a state that an event does, so kernels and closures match one to one, and a
//! closure is computed once a state instead of once an edge.

use super::letters::LetterClasses;
use super::nfa::{Ends, Nfa, NfaState};
use crate::diagnostic::Diagnostic;
use crate::model::{ActionId, EventId};
use crate::search::explorer::Explorer;
use crate::settings::Budget;
use crate::settings::limits::{check_cells, too_many_states};

/// What finding, keeping and naming a state costs, whatever its size.
const STATE_COST: usize = 100;

pub(crate) struct DfaState {
    pub(crate) action: Option<ActionId>,
    pub(crate) accepting: bool,
    pub(crate) may_end: bool,
}

pub(crate) struct Dfa {
    pub(crate) letters: Vec<EventId>,
    pub(crate) states: Vec<DfaState>,
    /// A row of letters for each state.
    pub(crate) targets: Vec<usize>,
    pub(crate) dead: Option<usize>,
    pub(crate) kernels: Explorer<EventId>,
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

    /// Adds a copy to `nfa`, dead state included, without its actions and with acceptance flipped.
    pub(crate) fn complement_into(&self, nfa: &mut Nfa) -> Ends {
        let ends = nfa.ends();
        let first = nfa.states.len();
        nfa.link(ends.start, first);
        for (number, state) in self.states.iter().enumerate() {
            nfa.states.push(NfaState {
                epsilons: if state.accepting { Vec::new() } else { vec![ends.accept] },
                moves: self.row(number).map(|(event, target)| (event, first + target)).collect(),
                action: None,
                complement: Some(nfa.complements),
            });
        }
        nfa.complements += 1;
        ends
    }

    fn add_state(&mut self, nfa: &Nfa, closure: &[usize]) {
        let number = self.states.len();
        let mut state = DfaState { action: None, accepting: false, may_end: false };
        let mut ambiguous = false;
        for &member in closure {
            let nfa_state = &nfa.states[member];
            if let Some((action, _)) = nfa_state.action {
                ambiguous |= *state.action.get_or_insert(action) != action;
            }
            if let Some(complement) = nfa_state.complement {
                self.first_inside[complement].get_or_insert(number);
            }
            state.may_end |= member == nfa.accept;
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
    let LetterClasses { letters, classes, firsts, moves } = LetterClasses::of(nfa, events);
    let mut dfa = Dfa {
        letters,
        states: Vec::new(),
        targets: Vec::new(),
        dead: None,
        kernels: Explorer::new(&[nfa.start]),
        conflict: None,
        first_inside: vec![None; nfa.complements],
    };
    let mut last_seen_in = vec![usize::MAX; nfa.states.len()];
    // Both have an item for each class of letters.
    let mut next_kernels: Vec<Vec<usize>> = vec![Vec::new(); firsts.len()];
    let mut targets = vec![0; firsts.len()];

    while let Some(number) = dfa.kernels.dequeue() {
        if dfa.kernels.len() > usize::from(max_states) {
            return Err(too_many_states(max_states));
        }
        // One of the subsets may be the dead one, which has no row in the table.
        check_cells(dfa.kernels.len() - 1, dfa.letters.len())?;
        let closure = epsilon_closure(nfa, dfa.kernels.node(number), number, &mut last_seen_in);
        budget.spend(STATE_COST + 6 * closure.len() + 2 * dfa.letters.len())?;
        dfa.add_state(nfa, &closure);

        for &member in &closure {
            for &(class, target) in &moves[member] {
                next_kernels[class].push(target);
            }
        }
        for (class, kernel) in next_kernels.iter_mut().enumerate() {
            budget.spend(kernel_cost(kernel.len()))?;
            kernel.sort_unstable();
            // Two states of a `not` can lead to the same one.
            kernel.dedup();
            targets[class] = dfa.kernels.visit(number, firsts[class], kernel);
            if kernel.is_empty() {
                dfa.dead = Some(targets[class]);
            }
            kernel.clear();
        }
        dfa.targets.extend(classes.iter().map(|&class| targets[class]));
    }
    Ok(dfa)
}

/// The work of gathering, sorting and looking up a kernel.
fn kernel_cost(length: usize) -> usize {
    8 + length * (3 + length.max(1).ilog2() as usize)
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
