//! Where a counterexample goes in a chart, for whatever draws it.

use std::collections::BTreeMap;

use super::{EventId, StateId};
use crate::diagnostic::text::first_names;

/// What is written on the last state of a route.
pub(crate) const ENDS_HERE: &str = "trace ends here";
/// How many numbers one mark lists.
const MOST_NUMBERS: usize = 6;

/// The steps of one run. The default is no run, which marks nothing.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// For a state and an event, which steps of the run those are, from 1. The last may be refused.
    pub(crate) steps: BTreeMap<(StateId, EventId), Vec<usize>>,
    pub(crate) end: Option<StateId>,
    /// The event of the last step, if only the answers of guards refuse it.
    denied: Option<EventId>,
    /// For a branch of a statechart, which steps take it. The start is step 0.
    #[cfg(feature = "tools")]
    pub(crate) branches: BTreeMap<usize, Vec<usize>>,
    /// The number and the event of the last step, if it is refused.
    #[cfg(feature = "tools")]
    pub(crate) refused: Option<(usize, EventId)>,
}

/// An event in a state.
#[cfg(feature = "tools")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Visit {
    /// The state before it.
    pub state: StateId,
    /// The event.
    pub event: EventId,
    /// What guards answer, by their index.
    pub answers: Vec<(usize, bool)>,
}

impl Route {
    /// Follows the trace of a diagnostic, and also gives the steps that are handled. `chart` may be one rule of a
    /// system, which misses some events, and moves only in the first `handled` steps.
    #[cfg(feature = "tools")]
    pub(crate) fn follow(
        chart: &super::Chart,
        diagnostic: &crate::diagnostic::Diagnostic,
        handled: usize,
    ) -> (Self, Vec<Visit>) {
        let mut route = Self::default();
        let mut visits = Vec::new();
        let mut state = chart.start;
        let Some(events) = diagnostic.trace() else { return (route, visits) };
        for ((number, name), answers) in (1..).zip(events).zip(diagnostic.answers()) {
            let Some(event) = chart.find_event(name) else { continue };
            let indexed = |(name, answer): &(String, bool)| Some((super::position(&chart.guards, name)?, *answer));
            let answers: Vec<(usize, bool)> = answers.iter().filter_map(indexed).collect();
            let step = chart.pick(state, event, &mut |guard| Some(answers.contains(&(guard, true)))).ok().flatten();
            if step.is_some() && number > handled {
                break;
            }
            route.steps.entry((state, event)).or_default().push(number);
            let Some(step) = step else {
                route.refused = Some((number, event));
                route.denied = chart.edge(state, event).map(|_| event);
                break;
            };
            visits.push(Visit { state, event, answers });
            state = step.target;
        }
        (Self { end: Some(state), ..route }, visits)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.end.is_none()
    }

    /// Such as `1, 3`, if the run meets `event` in `state`.
    pub(crate) fn numbers(&self, state: StateId, event: EventId) -> Option<String> {
        let note = if (self.end, self.denied) == (Some(state), Some(event)) { " (the last is refused)" } else { "" };
        self.steps.get(&(state, event)).map(|numbers| list(numbers) + note)
    }
}

pub(crate) fn list(numbers: &[usize]) -> String {
    first_names(numbers.iter().map(usize::to_string), MOST_NUMBERS)
}
