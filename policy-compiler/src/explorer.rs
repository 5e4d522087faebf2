//! Breadth-first search that numbers what it finds and remembers the way there.

use std::collections::HashMap;
use std::hash::Hash;

use crate::EventId;

/// Nodes in the order found, which is also the queue. If each node's events are tried in order,
/// every trace is a shortest one, and the first of those by event order.
#[derive(Debug)]
pub(crate) struct Explorer<N> {
    pub(crate) nodes: Vec<N>,
    arrivals: Vec<Option<(usize, EventId)>>,
    depths: Vec<usize>,
    numbers: HashMap<N, usize>,
}

impl<N: Clone + Eq + Hash> Explorer<N> {
    pub(crate) fn new(start: N) -> Self {
        Self { nodes: vec![start.clone()], arrivals: vec![None], depths: vec![0], numbers: HashMap::from([(start, 0)]) }
    }

    /// The number of `node`, which `event` leads to from the node numbered `from`.
    pub(crate) fn visit(&mut self, from: usize, event: EventId, node: &N) -> usize {
        if let Some(&number) = self.numbers.get(node) {
            return number;
        }
        self.numbers.insert(node.clone(), self.nodes.len());
        self.nodes.push(node.clone());
        self.arrivals.push(Some((from, event)));
        self.depths.push(self.depths[from] + 1);
        self.nodes.len() - 1
    }

    pub(crate) fn trace(&self, number: usize) -> Vec<EventId> {
        self.tail(number, usize::MAX).1
    }

    /// The length of a node's trace, and its last `most` events.
    pub(crate) fn tail(&self, number: usize, most: usize) -> (usize, Vec<EventId>) {
        let steps = std::iter::successors(self.arrivals[number], |&(from, _)| self.arrivals[from]);
        let mut events: Vec<EventId> = steps.take(most).map(|(_, event)| event).collect();
        events.reverse();
        (self.depths[number], events)
    }

    /// The trace to the node numbered `from`, then `event`.
    pub(crate) fn trace_through(&self, from: usize, event: EventId) -> Vec<EventId> {
        let mut trace = self.trace(from);
        trace.push(event);
        trace
    }
}
