//! The progress check: can some run come to an end, or go on proposing actions for ever?
//!
//! With one player and priorities 1 and 2, the parity game is won exactly when a final state or
//! a cycle through an action can be reached.

use crate::model::reach::{Move, predecessors};
use crate::model::{Chart, StateId, Step};
use crate::resolve::risks::Risks;

pub(crate) fn makes_progress(chart: &Chart) -> bool {
    makes_progress_by(chart, &|_| true)
}

/// Whether a run with no step at risk does.
pub(crate) fn is_sure_to_make_progress(chart: &Chart, risks: &Risks) -> bool {
    let stuck = risks.stuck_states(chart);
    chart.starts().into_iter().all(|start| risks.of(chart.start_proposals(start)).is_none())
        && makes_progress_by(chart, &|(state, step)| {
            !stuck[state.index()] && risks.of(&chart.outputs[step.output]).is_none()
        })
}

fn makes_progress_by(chart: &Chart, counts: &dyn Fn(Move<'_>) -> bool) -> bool {
    let component = components(chart, counts);
    chart.states().filter(|state| component[state.index()].is_some()).any(|state| {
        chart.is_final(state)
            || chart.moves(state).any(|edge| {
                component[state.index()] == component[edge.target.index()]
                    && (edge.output != 0 || chart.action_of(edge.target).is_some())
                    && counts((state, edge))
            })
    })
}

/// A shortest run to a state on a cycle.
pub(crate) fn way_into_a_loop(chart: &Chart) -> Vec<Step> {
    let component = components(chart, &|_| true);
    let loops =
        |state: StateId| chart.moves(state).any(|edge| component[edge.target.index()] == component[state.index()]);
    let traces = chart.shortest_traces();
    traces.nearest_first().find(|&state| loops(state)).map_or(Vec::new(), |state| traces.steps_to(state))
}

/// Kosaraju's strongly connected components, without recursion. One state stands for each.
/// Only the moves that `counts` are taken, and a state that those do not reach is in none.
fn components(chart: &Chart, counts: &dyn Fn(Move<'_>) -> bool) -> Vec<Option<StateId>> {
    let mut seen = vec![false; chart.states.len()];
    let mut finished = Vec::new();
    for start in chart.starts() {
        let is_new = !std::mem::replace(&mut seen[start.target.index()], true);
        let mut path = Vec::from_iter(is_new.then(|| (start.target, chart.moves(start.target))));
        while let Some((state, moves)) = path.last_mut() {
            if let Some(edge) = moves.find(|edge| !seen[edge.target.index()] && counts((*state, edge))) {
                seen[edge.target.index()] = true;
                path.push((edge.target, chart.moves(edge.target)));
            } else {
                finished.push(*state);
                path.pop();
            }
        }
    }

    let predecessors = predecessors(chart, &|(state, step)| seen[state.index()] && counts((state, step)));
    let mut component = vec![None; chart.states.len()];
    for root in finished.into_iter().rev() {
        let mut pending = vec![root];
        while let Some(state) = pending.pop() {
            if component[state.index()].is_none() {
                component[state.index()] = Some(root);
                pending.extend(&predecessors[state.index()]);
            }
        }
    }
    component
}
