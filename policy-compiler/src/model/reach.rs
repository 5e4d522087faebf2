//! Which states lead where.

use super::{Chart, StateId, Step};

/// A step, and the state that it leaves.
pub(crate) type Move<'a> = (StateId, &'a Step);

/// For each state, the states with a move into it that `counts`, each once.
pub(crate) fn predecessors(chart: &Chart, counts: &dyn Fn(Move<'_>) -> bool) -> Vec<Vec<StateId>> {
    let mut predecessors = vec![Vec::new(); chart.states.len()];
    for state in chart.states() {
        for step in chart.moves(state).filter(|step| counts((state, step))) {
            let known: &mut Vec<StateId> = &mut predecessors[step.target.index()];
            if known.last() != Some(&state) {
                known.push(state);
            }
        }
    }
    predecessors
}

/// For each state, whether it is a goal or some run leads from it to one.
pub(crate) fn can_reach(chart: &Chart, predecessors: &[Vec<StateId>], is_goal: &dyn Fn(StateId) -> bool) -> Vec<bool> {
    let mut reaches: Vec<bool> = chart.states().map(is_goal).collect();
    let mut pending: Vec<StateId> = chart.states().filter(|state| reaches[state.index()]).collect();
    while let Some(state) = pending.pop() {
        for &source in &predecessors[state.index()] {
            if !std::mem::replace(&mut reaches[source.index()], true) {
                pending.push(source);
            }
        }
    }
    reaches
}

/// For each state, whether some way from it goes on for ever. Dead ends are taken away until none is left.
pub(crate) fn endless(predecessors: &[Vec<StateId>]) -> Vec<bool> {
    let mut ways_on = vec![0_usize; predecessors.len()];
    for source in predecessors.iter().flatten() {
        ways_on[source.index()] += 1;
    }
    let mut dead_ends: Vec<usize> = (0..ways_on.len()).filter(|&state| ways_on[state] == 0).collect();
    while let Some(state) = dead_ends.pop() {
        for source in &predecessors[state] {
            ways_on[source.index()] -= 1;
            if ways_on[source.index()] == 0 {
                dead_ends.push(source.index());
            }
        }
    }
    ways_on.iter().map(|&ways| ways > 0).collect()
}
