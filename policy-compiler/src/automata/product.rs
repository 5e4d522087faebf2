//! The product of charts over one list of events, which run side by side and must all agree.

use crate::chart::{ActionId, Chart, Edge, EventId, State, StateId};
use crate::diagnostic::Diagnostic;
use crate::search::explorer::Explorer;
use crate::settings::Budget;
use crate::settings::limits::check_cells;

pub(crate) struct Factor<'a> {
    pub(crate) chart: &'a Chart,
    /// For each event, whether it goes to this chart.
    pub(crate) receives: &'a [bool],
}

pub(crate) struct Product {
    pub(crate) chart: Chart,
    /// For each state, that of each factor.
    pub(crate) tuples: Explorer<EventId>,
}

/// A factor's index, and the action that it proposes.
pub(crate) type Proposal = (usize, ActionId);

pub(crate) enum Obstacle {
    TooManyStates,
    /// The last event of `trace`, in this state, would propose two actions.
    Clash {
        state: usize,
        trace: Vec<EventId>,
        proposals: [Proposal; 2],
    },
    Limit(Diagnostic),
}

impl From<crate::settings::OutOfBudget> for Obstacle {
    fn from(error: crate::settings::OutOfBudget) -> Self {
        Self::Limit(error.into())
    }
}

impl From<Diagnostic> for Obstacle {
    fn from(error: Diagnostic) -> Self {
        Self::Limit(error)
    }
}

/// Fills `chart`, which has names and no state yet.
pub(crate) fn product(
    factors: &[Factor<'_>],
    mut chart: Chart,
    max_states: u16,
    budget: &mut Budget,
) -> Result<Product, Obstacle> {
    let receivers: Vec<Vec<usize>> = chart
        .events()
        .map(|event| (0..factors.len()).filter(|&factor| factors[factor].receives[event.index()]).collect())
        .collect();
    let mut tuples = Explorer::new(&factors.iter().map(|factor| factor.chart.start.index()).collect::<Vec<usize>>());

    while chart.states.len() < tuples.len() {
        if tuples.len() > usize::from(max_states) {
            return Err(Obstacle::TooManyStates);
        }
        check_cells(tuples.len(), chart.events.len())?;
        let number = chart.states.len();
        let tuple = tuples.node(number).to_vec();
        // Generated code has a bit for each cell and rule, which says whether that rule refuses.
        budget.spend(5 * Budget::LOOKUP + (4 + chart.events.len()) * factors.len())?;
        for event in chart.events() {
            let receivers = &receivers[event.index()];
            budget.spend(8 + 6 * receivers.len())?;
            let Some((next, proposals)) = step_all(factors, receivers, &tuple, event) else {
                chart.push_edge(None);
                continue;
            };
            let action = proposals.first().map(|&(_, action)| action);
            if let Some(&other) = proposals.iter().find(|&&(_, other)| Some(other) != action) {
                let trace = tuples.trace_through(number, event);
                return Err(Obstacle::Clash { state: number, trace, proposals: [proposals[0], other] });
            }
            let target = match next {
                Some(next) => {
                    budget.spend(Budget::LOOKUP + 2 * factors.len())?;
                    tuples.visit(number, event, &next)
                }
                None => number,
            };
            chart.push_edge(Some(Edge { target: StateId::new(target), action }));
        }
        let all =
            |flag: fn(&State) -> bool| factors.iter().zip(&tuple).all(|(factor, &own)| flag(&factor.chart.states[own]));
        chart.states.push(State {
            name: format!("s{number}"),
            action: None,
            accepting: all(|it| it.accepting),
            may_end: all(|it| it.may_end),
        });
    }
    Ok(Product { chart, tuples })
}

/// `None` unless there are receivers, and each handles the event. There is a next tuple only if one of them moves.
fn step_all(
    factors: &[Factor<'_>],
    receivers: &[usize],
    tuple: &[usize],
    event: EventId,
) -> Option<(Option<Vec<usize>>, Vec<Proposal>)> {
    receivers.first()?;
    let mut next = None;
    let mut proposals = Vec::new();
    for &factor in receivers {
        let edge = factors[factor].chart.edge(StateId::new(tuple[factor]), event)?;
        if edge.target.index() != tuple[factor] {
            next.get_or_insert_with(|| tuple.to_vec())[factor] = edge.target.index();
        }
        if let Some(action) = edge.action {
            proposals.push((factor, action));
        }
    }
    Some((next, proposals))
}
