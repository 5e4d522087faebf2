//! Walks two charts through the same histories.

use std::collections::BTreeSet;

use crate::explorer::Explorer;
use crate::limits::Budget;
use crate::{Chart, Diagnostic, Edge, EventId, Kind, StateId};

pub(super) struct Pairs<'a, N> {
    charts: [&'a Chart; 2],
    /// The events of both charts by name, each with its id in either. Traces index this list.
    events: Vec<(&'a str, [Option<EventId>; 2])>,
    pub(super) found: Explorer<N>,
    budget: Budget,
}

/// An event of either chart, and what it does in each.
pub(super) type Step = (EventId, [Option<Edge>; 2]);

impl<'a, N: Clone + Eq + std::hash::Hash> Pairs<'a, N> {
    pub(super) fn new(old: &'a Chart, new: &'a Chart, start: N) -> Self {
        let names: BTreeSet<&str> = old.events.iter().chain(&new.events).map(String::as_str).collect();
        let events = names.into_iter().map(|name| (name, [old.find_event(name), new.find_event(name)])).collect();
        Self { charts: [old, new], events, found: Explorer::new(start), budget: Budget::for_comparing() }
    }

    /// The events that at least one side handles. A side with no state handles none.
    pub(super) fn steps(&mut self, states: [Option<StateId>; 2]) -> Result<Vec<Step>, Diagnostic> {
        let mut steps = Vec::new();
        for (index, (_, ids)) in self.events.iter().enumerate() {
            let edge = |side: usize| self.charts[side].edge(states[side]?, ids[side]?);
            let edges = [edge(0), edge(1)];
            if edges[0].is_some() || edges[1].is_some() {
                steps.push((EventId::new(index), edges));
            }
        }
        self.budget.spend(2 * self.events.len() + Budget::LOOKUP * (1 + steps.len())).map_err(|_| {
            Diagnostic::new(Kind::WorkLimit, "the two policies are too large and too different to compare")
                .with_help("split them into smaller policies")
        })?;
        Ok(steps)
    }

    pub(super) fn spell(&self, trace: &[EventId]) -> Vec<String> {
        trace.iter().map(|event| self.events[event.index()].0.to_owned()).collect()
    }
}
