//! The names that a machine reads, asks and proposes.

use super::{ActionId, EventId, position};

/// Events, actions and guards, each listed by name. Every kind of machine dereferences to its own.
///
/// Methods that take an id panic if it is another alphabet's and out of range.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Alphabet {
    pub(crate) events: Vec<String>,
    pub(crate) actions: Vec<String>,
    pub(crate) guards: Vec<String>,
    /// For each event, whether it is handled in every state, and moves nothing.
    pub(crate) ignored: Vec<bool>,
    /// For each event, whether it is a timer's.
    pub(crate) timers: Vec<bool>,
    /// The events of the `host` line, sorted.
    pub(crate) hosts: Vec<EventId>,
}

impl Alphabet {
    /// One in which no event is ignored, a timer's or the host's.
    pub(crate) fn new(events: Vec<String>, actions: Vec<String>, guards: Vec<String>) -> Self {
        let none = vec![false; events.len()];
        Self { events, actions, guards, ignored: none.clone(), timers: none, hosts: Vec::new() }
    }

    /// The events.
    pub fn events(&self) -> impl ExactSizeIterator<Item = EventId> + Clone + use<> {
        (0..self.events.len()).map(EventId::new)
    }

    /// The actions that the policy names, whether or not a step proposes them.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = ActionId> + Clone + use<> {
        (0..self.actions.len()).map(ActionId::new)
    }

    /// The names of the guards, in order.
    #[must_use]
    pub fn guards(&self) -> &[String] {
        &self.guards
    }

    /// An event's name.
    #[must_use]
    pub fn event_name(&self, event: EventId) -> &str {
        &self.events[event.index()]
    }

    /// An action's name.
    #[must_use]
    pub fn action_name(&self, action: ActionId) -> &str {
        &self.actions[action.index()]
    }

    /// The event of that name.
    #[must_use]
    pub fn find_event(&self, name: &str) -> Option<EventId> {
        position(&self.events, name).map(EventId::new)
    }

    /// The action of that name.
    #[must_use]
    pub fn find_action(&self, name: &str) -> Option<ActionId> {
        position(&self.actions, name).map(ActionId::new)
    }

    /// Whether `ignore` declares `event`, so that every state handles it and nothing moves.
    #[must_use]
    pub fn is_ignored(&self, event: EventId) -> bool {
        self.ignored[event.index()]
    }

    /// Whether `event` is a timer's.
    #[must_use]
    pub fn is_timer(&self, event: EventId) -> bool {
        self.timers[event.index()]
    }

    /// Whether only the program may send `event`: it is a timer's, or in the `host` line.
    #[must_use]
    pub fn is_hosts(&self, event: EventId) -> bool {
        self.hosts.binary_search(&event).is_ok() || self.is_timer(event)
    }
}
