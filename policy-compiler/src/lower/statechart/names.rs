//! The names of combinations, such as `dosing+quiet[tries = 2, last = slow, idle_timeout fired]`.
//!
//! `migrate` reads them, so they follow no order that a lock file does not keep.

use super::order::CallOrder;
use crate::diagnostic::text::spelled;
use crate::model::statechart::folded::Configuration;
use crate::model::statechart::hierarchy::Hierarchy;
use crate::model::statechart::print::Printer;
use crate::model::{Alphabet, EventId};

pub(super) struct Names<'a> {
    hierarchy: &'a Hierarchy,
    calls: &'a CallOrder,
    /// For each node.
    spellings: Vec<String>,
}

impl<'a> Names<'a> {
    pub(super) fn new(hierarchy: &'a Hierarchy, calls: &'a CallOrder) -> Self {
        Self { hierarchy, calls, spellings: hierarchy.nodes.iter().map(|node| spelled(&node.name)).collect() }
    }

    pub(super) fn of(&self, alphabet: &Alphabet, configuration: &Configuration, values: &[i64]) -> String {
        let nodes = &self.hierarchy.nodes;
        let values = self.hierarchy.variables.iter().zip(values);
        let mut details: Vec<String> =
            values.map(|(it, &value)| format!("{} = {}", it.name, it.spell(value))).collect();
        let mut memories: Vec<&(usize, Vec<usize>)> = configuration.memories.iter().collect();
        memories.sort_by_key(|(history, _)| &nodes[*history].name);
        for (history, states) in memories {
            details.push(format!("{} = {}", self.spellings[*history], self.joined(states)));
        }
        let event = |event: EventId| spelled(alphabet.event_name(event));
        details.extend(self.fired(configuration).into_iter().map(|it| format!("{} fired", event(it))));
        details.extend(configuration.calls.iter().map(|&call| self.call(alphabet, call)));
        let printer = Printer { alphabet, hierarchy: self.hierarchy, name: spelled, shows_delays: false };
        details.extend(configuration.raised.iter().map(|&signal| format!("{} raised", printer.signal(signal))));
        details.extend(configuration.kept.iter().map(|&it| format!("{} kept", event(it))));
        let innermost: Vec<usize> =
            configuration.active.iter().copied().filter(|&state| nodes[state].children.is_empty()).collect();
        match (&innermost[..], details.is_empty()) {
            ([only], true) => nodes[*only].name.clone(),
            (_, true) => self.joined(&innermost),
            (_, false) => format!("{}[{}]", self.joined(&innermost), details.join(", ")),
        }
    }

    fn joined(&self, states: &[usize]) -> String {
        states.iter().map(|&state| self.spellings[state].as_str()).collect::<Vec<&str>>().join("+")
    }

    /// The events of the active states' timers that no longer run, sorted.
    fn fired(&self, configuration: &Configuration) -> Vec<EventId> {
        let mut fired = Vec::new();
        for &state in &configuration.active {
            for timer in self.hierarchy.nodes[state].timers.iter().filter(|it| !configuration.timers.contains(it)) {
                fired.push(self.hierarchy.timers[*timer].event);
            }
        }
        fired.sort();
        fired
    }

    /// Such as `starting calls start_tx`, and `#2` after that for the state's second call of that name.
    fn call(&self, alphabet: &Alphabet, number: usize) -> String {
        let call = &self.hierarchy.calls[number];
        let caller = if call.state == 0 { String::new() } else { format!("{} ", self.spellings[call.state]) };
        let place = match self.calls.namesakes[number] {
            0 => String::new(),
            earlier => format!(" #{}", earlier + 1),
        };
        format!("{caller}calls {}{place}", spelled(alphabet.action_name(call.action)))
    }
}
