//! What a configuration still has to do: calls that wait, the raised events behind them, and deferred events.

use std::collections::VecDeque;

use crate::model::EventId;

#[derive(Clone, Default)]
pub(super) struct Backlog {
    /// Indexes of calls, in order.
    pub(super) calls: Vec<usize>,
    /// Channels, in order.
    pub(super) raised: VecDeque<usize>,
    /// The oldest first.
    pub(super) kept: Vec<EventId>,
}

impl Backlog {
    /// Adds it to the key of a configuration, after the bits. An empty one adds nothing.
    pub(super) fn write(&self, key: &mut Vec<usize>) {
        if !self.calls.is_empty() || !self.kept.is_empty() {
            key.extend([self.calls.len(), self.raised.len()]);
            key.extend(self.calls.iter().chain(&self.raised));
            key.extend(self.kept.iter().map(|event| event.index()));
        }
    }

    pub(super) fn read(written: &[usize]) -> Self {
        let [calls, raised, lists @ ..] = written else { return Self::default() };
        let (calls, lists) = lists.split_at(*calls);
        let (raised, kept) = lists.split_at(*raised);
        Self {
            calls: calls.to_vec(),
            raised: raised.iter().copied().collect(),
            kept: kept.iter().map(|&event| EventId::new(event)).collect(),
        }
    }
}
