//! What a statechart still has to do between steps: calls that wait for their outcome, and events that it keeps.
//! Any other chart is always at rest.

use super::folded::{Awaited, Configuration};
use crate::model::{Chart, EventId, Origin, Sender, StateId, Step};
use crate::search::explorer::Explorer;
use crate::settings::{Budget, Budgeted};

impl Chart {
    fn configuration(&self, state: StateId) -> Option<&Configuration> {
        match &self.origin {
            Origin::Generated | Origin::Authored => None,
            Origin::Statechart(statechart) => Some(statechart.configuration(state)),
        }
    }

    /// What `state` takes next, and nothing else, unless it is at rest.
    #[doc(hidden)]
    #[must_use]
    pub fn awaited(&self, state: StateId) -> Option<Awaited> {
        self.configuration(state)?.awaited
    }

    /// Whether `state` waits for the outcome of a call.
    pub(crate) fn is_calling(&self, state: StateId) -> bool {
        matches!(self.awaited(state), Some(Awaited::Outcome(_)))
    }

    /// The events that `state` keeps, the oldest first.
    #[doc(hidden)]
    #[must_use]
    pub fn kept(&self, state: StateId) -> &[EventId] {
        self.configuration(state).map_or(&[], |configuration| &configuration.kept)
    }

    /// The event that properties see in a step on `event` to `target`. A deferred one counts once, when rows take it.
    #[doc(hidden)]
    #[must_use]
    pub fn taken_event(&self, event: EventId, target: StateId) -> Option<EventId> {
        match self.senders[event.index()] {
            Sender::Queue(kept) => Some(kept),
            // Had rows taken it, they would have taken the kept ones before.
            Sender::Program if self.defers && self.kept(target).contains(&event) => None,
            Sender::Program | Sender::Timer | Sender::Call(_) => Some(event),
        }
    }

    /// The same for one of its steps.
    pub(crate) fn event_of(&self, step: &Step) -> Option<EventId> {
        if self.defers { self.taken_event(step.event, step.target) } else { Some(step.event) }
    }

    /// The states in which going on from `from` stops being `busy`, each with a shortest way there.
    pub(crate) fn ways_out(
        &self,
        from: StateId,
        busy: &dyn Fn(StateId) -> bool,
        budget: &mut Budget,
    ) -> Budgeted<Vec<(StateId, Vec<Step>)>> {
        if !busy(from) {
            return Ok(vec![(from, Vec::new())]);
        }
        let mut ways = Vec::new();
        let mut found = Explorer::new(&[from.index()]);
        while let Some(next) = found.dequeue() {
            let state = StateId::new(found.node(next)[0]);
            budget.spend(Budget::LOOKUP * (2 + self.row(state).len()))?;
            if busy(state) {
                for step in self.moves(state) {
                    found.visit(next, *step, &[step.target.index()]);
                }
            } else {
                let way = found.trace(next);
                budget.spend(8 * way.len())?;
                ways.push((state, way));
            }
        }
        Ok(ways)
    }
}
