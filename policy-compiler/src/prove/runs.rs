//! What the runs of a chart get to, with timers in any order or in time.

use super::time::Reached;
use crate::model::trace::Traces;
use crate::model::{Chart, EventId, StateId, Step};

pub(super) enum Runs {
    InAnyOrder(Traces),
    InTime(Reached),
}

impl Runs {
    pub(super) fn nearest_first(&self) -> Box<dyn Iterator<Item = StateId> + '_> {
        match self {
            Self::InAnyOrder(traces) => Box::new(traces.nearest_first()),
            Self::InTime(reached) => Box::new(reached.states.iter().copied()),
        }
    }

    pub(super) fn steps_to(&self, state: StateId) -> Vec<Step> {
        match self {
            Self::InAnyOrder(traces) => traces.steps_to(state),
            Self::InTime(reached) => reached.steps_to(state),
        }
    }

    /// Whether `event` can come in `state`. `None` is any event from outside.
    pub(super) fn allows(&self, state: StateId, event: Option<EventId>) -> bool {
        match self {
            Self::InAnyOrder(_) => true,
            Self::InTime(reached) => reached.allows(state, event),
        }
    }

    /// A way to where it can.
    pub(super) fn steps_before(&self, state: StateId, event: Option<EventId>) -> Vec<Step> {
        match self {
            Self::InAnyOrder(traces) => traces.steps_to(state),
            Self::InTime(reached) => reached.steps_before(state, event),
        }
    }

    /// The steps of `state` that some run takes.
    pub(super) fn row<'a>(&'a self, chart: &'a Chart, state: StateId) -> impl Iterator<Item = &'a Step> {
        chart.row(state).iter().filter(move |step| self.allows(state, Some(step.event)))
    }

    /// A run that ends with one of those.
    pub(super) fn steps_through(&self, state: StateId, step: &Step) -> Vec<Step> {
        [self.steps_before(state, Some(step.event)), vec![*step]].concat()
    }
}
