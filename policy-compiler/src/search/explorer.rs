//! Breadth-first search that numbers what it finds and remembers the way there.

use super::interner::Interner;

/// Nodes in the order found, which is also the queue. A node is a list of numbers. If each node's
/// labels are tried in order, every trace is a shortest one, and the first of those by that order.
#[derive(Debug)]
pub(crate) struct Explorer<Label> {
    nodes: Interner,
    /// For each node, the last step of its trace. A root may have none.
    arrivals: Vec<Option<Arrival<Label>>>,
    /// How many nodes have left the queue.
    dequeued: usize,
}

#[derive(Clone, Copy, Debug)]
struct Arrival<Label> {
    /// A root has none.
    from: Option<usize>,
    label: Label,
    length: usize,
}

impl<Label: Copy> Explorer<Label> {
    pub(crate) fn new(start: &[usize]) -> Self {
        let mut this = Self::empty();
        this.add_root(None, start);
        this
    }

    /// One that is yet to get its roots.
    pub(crate) fn empty() -> Self {
        Self { nodes: Interner::new(), arrivals: Vec::new(), dequeued: 0 }
    }

    /// The number of `node`, where the search begins too. The traces from it begin with `label`.
    pub(crate) fn add_root(&mut self, label: Option<Label>, node: &[usize]) -> usize {
        let number = self.nodes.intern(node);
        if number == self.len() {
            self.arrivals.push(label.map(|label| Arrival { from: None, label, length: 1 }));
        }
        number
    }

    pub(crate) fn len(&self) -> usize {
        self.arrivals.len()
    }

    /// The number of the next node to expand.
    pub(crate) fn dequeue(&mut self) -> Option<usize> {
        if self.dequeued == self.arrivals.len() {
            return None;
        }
        self.dequeued += 1;
        Some(self.dequeued - 1)
    }

    pub(crate) fn node(&self, number: usize) -> &[usize] {
        self.nodes.get(number)
    }

    /// The number of `node`, which `label` leads to from the node numbered `from`.
    pub(crate) fn visit(&mut self, from: usize, label: Label, node: &[usize]) -> usize {
        let number = self.nodes.intern(node);
        if number == self.len() {
            self.arrivals.push(Some(Arrival { from: Some(from), label, length: self.length(from) + 1 }));
        }
        number
    }

    fn length(&self, number: usize) -> usize {
        if let Some(arrival) = &self.arrivals[number] { arrival.length } else { 0 }
    }

    pub(crate) fn trace(&self, number: usize) -> Vec<Label> {
        self.tail(number, usize::MAX).1
    }

    /// The length of a node's trace, and its last `most` labels.
    pub(crate) fn tail(&self, number: usize, most: usize) -> (usize, Vec<Label>) {
        let mut labels = Vec::new();
        let mut at = self.arrivals[number];
        while let Some(arrival) = at
            && labels.len() < most
        {
            labels.push(arrival.label);
            at = arrival.from.and_then(|from| self.arrivals[from]);
        }
        labels.reverse();
        (self.length(number), labels)
    }

    /// The trace to the node numbered `from`, then `label`.
    pub(crate) fn trace_through(&self, from: usize, label: Label) -> Vec<Label> {
        let mut trace = self.trace(from);
        trace.push(label);
        trace
    }
}
