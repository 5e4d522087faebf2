//! What running a statechart looks up: the bits of a configuration, and the rows for each signal.

use super::backlog::Backlog;
use super::memory::{Memory, memories};
use crate::model::statechart::folded::{Awaited, Configuration};
use crate::model::statechart::hierarchy::{Deferral, Hierarchy, Signal, Trigger};
use crate::model::{Alphabet, EventId};
use crate::search::bits::Bits;
use crate::settings::{Budget, Budgeted};
use crate::syntax::statechart::NodeKind;

/// A configuration has a bit for each node, then for each timer, then for each history and node in its state.
/// Its key is the words of those bits, and then its [`Backlog`].
pub(super) struct Layout<'a> {
    pub(super) hierarchy: &'a Hierarchy,
    pub(super) bit_count: usize,
    /// For each history, its first bit, which stands for its own state.
    first_bits: Box<[usize]>,
    pub(super) memories: Box<[Memory]>,
    pub(super) innermost: Bits,
    /// The `final` states at the top level.
    pub(super) ends: Bits,
    /// For each channel, the states that have a row for it. A channel is a signal, or the last, `always`.
    pub(super) listeners: Box<[Bits]>,
    /// For each state, its rows as a channel and an index, sorted.
    pub(super) rows: Box<[Vec<(usize, usize)>]>,
    /// For each event, the timers that send it.
    pub(super) timers: Box<[Vec<usize>]>,
    /// For each event, the states that defer it.
    deferrals: Box<[Vec<(usize, &'a Deferral)>]>,
    /// For each node that owns a value, its place in `Options::owners`.
    pub(super) owners: Box<[Option<usize>]>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(hierarchy: &'a Hierarchy, alphabet: &Alphabet, budget: &mut Budget) -> Budgeted<Self> {
        let count = hierarchy.nodes.len();
        let mut layout = Self {
            hierarchy,
            bit_count: count + hierarchy.timers.len(),
            first_bits: vec![0; count].into(),
            memories: memories(hierarchy, budget)?.into(),
            innermost: Bits::new(count),
            ends: Bits::new(count),
            listeners: vec![Bits::new(count); alphabet.events.len() + hierarchy.internal.len() + count + 1].into(),
            rows: vec![Vec::new(); count].into(),
            timers: vec![Vec::new(); alphabet.events.len()].into(),
            deferrals: vec![Vec::new(); alphabet.events.len()].into(),
            owners: vec![None; count].into(),
        };
        for (number, timer) in hierarchy.timers.iter().enumerate() {
            layout.timers[timer.event.index()].push(number);
        }
        for (state, node) in hierarchy.nodes.iter().enumerate() {
            if node.is_history() {
                layout.first_bits[state] = layout.bit_count;
                layout.bit_count += hierarchy.nodes[node.parent].end - node.parent;
            } else if node.children.is_empty() {
                layout.innermost.insert(state);
            }
            if node.kind == NodeKind::Final && node.parent == 0 {
                layout.ends.insert(state);
            }
            for deferral in &node.defers {
                layout.deferrals[deferral.event.index()].push((state, deferral));
            }
            layout.list_rows(state, alphabet, budget)?;
        }
        Ok(layout)
    }

    /// The states around it must have been listed.
    fn list_rows(&mut self, state: usize, alphabet: &Alphabet, budget: &mut Budget) -> Budgeted<()> {
        let hierarchy = self.hierarchy;
        let mut rows = Vec::new();
        for (index, row) in hierarchy.nodes[state].rows.iter().enumerate() {
            match &row.trigger {
                Trigger::On(signals) => rows.extend(signals.iter().map(|&signal| (self.channel(signal), index))),
                Trigger::Timer(timer) => rows.push((hierarchy.timers[*timer].event.index(), index)),
                Trigger::Always => rows.push((self.always(), index)),
                Trigger::Else => {
                    let mut is_open: Vec<bool> = alphabet.events().map(|event| alphabet.is_open(event)).collect();
                    for row in [state]
                        .into_iter()
                        .chain(hierarchy.ancestors(state))
                        .flat_map(|state| &hierarchy.nodes[state].rows)
                    {
                        let Trigger::On(signals) = &row.trigger else { continue };
                        budget.spend(4 * signals.len())?;
                        for signal in signals {
                            if let Signal::Event(event) = signal {
                                is_open[event.index()] = false;
                            }
                        }
                    }
                    budget.spend(2 * Budget::LOOKUP * is_open.len() + 4 * hierarchy.nodes[state].rows.len())?;
                    rows.extend((0..is_open.len()).filter(|&event| is_open[event]).map(|event| (event, index)));
                }
            }
        }
        rows.sort_unstable();
        for &(channel, _) in &rows {
            self.listeners[channel].insert(state);
        }
        self.rows[state] = rows;
        Ok(())
    }

    pub(super) fn channel(&self, signal: Signal) -> usize {
        match signal {
            Signal::Event(event) => event.index(),
            Signal::Internal(event) => self.timers.len() + event,
            Signal::Done(state) => self.timers.len() + self.hierarchy.internal.len() + state,
        }
    }

    fn signal(&self, channel: usize) -> Signal {
        let Some(internal) = channel.checked_sub(self.timers.len()) else {
            return Signal::Event(EventId::new(channel));
        };
        internal.checked_sub(self.hierarchy.internal.len()).map_or(Signal::Internal(internal), Signal::Done)
    }

    pub(super) fn always(&self) -> usize {
        self.listeners.len() - 1
    }

    pub(super) fn timer_bit(&self, timer: usize) -> usize {
        self.first_bits.len() + timer
    }

    /// The bit that says that `history` remembers `state`. The end of its own state gives the end of its bits.
    pub(super) fn memory_bit(&self, history: usize, state: usize) -> usize {
        self.first_bits[history] + state - self.hierarchy.nodes[history].parent
    }

    pub(super) fn forget(&self, history: usize, bits: &mut Bits) {
        let owner = self.hierarchy.nodes[history].parent;
        bits.clear(self.memory_bit(history, owner), self.memory_bit(history, self.hierarchy.nodes[owner].end));
    }

    pub(super) fn recall(&self, history: usize, bits: &Bits) -> Vec<usize> {
        let owner = self.hierarchy.nodes[history].parent;
        let mut states = Vec::new();
        let first = self.first_bits[history];
        bits.list(first, self.memory_bit(history, self.hierarchy.nodes[owner].end), &mut states);
        states.iter().map(|bit| bit - first + owner).collect()
    }

    pub(super) fn has_ended(&self, bits: &Bits) -> bool {
        bits.next_shared(&self.ends, 0, self.first_bits.len()).is_some()
    }

    /// Whether `event` could be handled at all.
    pub(super) fn listens(&self, event: EventId, bits: &Bits) -> bool {
        bits.next_shared(&self.listeners[event.index()], 0, self.first_bits.len()).is_some()
    }

    /// How many of `event` may be kept, if an active state defers it.
    pub(super) fn capacity(&self, event: EventId, bits: &Bits) -> Option<usize> {
        let active = self.deferrals[event.index()].iter().filter(|&&(state, _)| bits.has(state));
        active.map(|(_, deferral)| deferral.capacity).min()
    }

    /// The first `defer` of an event that some state defers.
    pub(super) fn deferral(&self, event: EventId) -> &'a Deferral {
        self.deferrals[event.index()][0].1
    }

    pub(super) fn awaited(&self, bits: &Bits, backlog: &Backlog) -> Option<Awaited> {
        if let Some(&call) = backlog.calls.first() {
            return Some(Awaited::Outcome(self.hierarchy.calls[call].action));
        }
        let due = backlog.kept.iter().find(|&&event| self.capacity(event, bits).is_none())?;
        Some(Awaited::Offer(self.deferral(*due).offer))
    }

    pub(super) fn split(&self, key: &[usize]) -> (Bits, Backlog) {
        let mut bits = Bits::new(self.bit_count);
        let (words, backlog) = key.split_at(bits.words.len());
        bits.words.copy_from_slice(words);
        (bits, Backlog::read(backlog))
    }

    pub(super) fn configuration(&self, key: &[usize]) -> Configuration {
        let (bits, backlog) = &self.split(key);
        let mut active = Vec::new();
        let mut timers = Vec::new();
        let count = self.hierarchy.nodes.len();
        bits.list(1, count, &mut active);
        bits.list(count, count + self.hierarchy.timers.len(), &mut timers);
        let memories = self.memories.iter().map(|memory| (memory.history, self.recall(memory.history, bits)));
        Configuration {
            active,
            timers: timers.iter().map(|bit| bit - count).collect(),
            has_ended: self.has_ended(bits),
            memories: memories.filter(|(_, states)| !states.is_empty()).collect(),
            awaited: self.awaited(bits, backlog),
            kept: backlog.kept.clone(),
            calls: backlog.calls.clone(),
            raised: backlog.raised.iter().map(|&channel| self.signal(channel)).collect(),
        }
    }

    /// The inverse of [`Layout::configuration`].
    pub(super) fn key(&self, configuration: &Configuration) -> Vec<usize> {
        let mut bits = Bits::new(self.bit_count);
        let timers = configuration.timers.iter().map(|&timer| self.timer_bit(timer));
        let memories = (configuration.memories.iter())
            .flat_map(|(history, states)| states.iter().map(|&state| self.memory_bit(*history, state)));
        for bit in [0].into_iter().chain(configuration.active.iter().copied()).chain(timers).chain(memories) {
            bits.insert(bit);
        }
        let mut key = bits.words.to_vec();
        let raised = configuration.raised.iter().map(|&signal| self.channel(signal)).collect();
        Backlog { calls: configuration.calls.clone(), raised, kept: configuration.kept.clone() }.write(&mut key);
        key
    }
}
