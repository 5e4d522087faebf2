//! The names that a machine reads, asks and proposes.

use super::{ActionId, EventId, position};

/// Where an event comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sender {
    /// The program sends it.
    Program,
    /// It is a timer's.
    Timer,
    /// It is an outcome of this call, such as `start_tx.busy`.
    Call(ActionId),
    /// It offers this event, which was deferred, such as `send.kept`.
    Queue(EventId),
}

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
    /// For each event.
    pub(crate) senders: Vec<Sender>,
    /// The events of the `host` line, sorted.
    pub(crate) hosts: Vec<EventId>,
    /// The parameters and their values, for each way to set them. A run of a machine that can start in several ways
    /// begins with a letter for its start, whose event is numbered on from the last by its place here.
    pub(crate) settings: Vec<Vec<(String, String)>>,
}

impl Alphabet {
    /// One in which no event is ignored, a timer's or the host's.
    pub(crate) fn new(events: Vec<String>, actions: Vec<String>, guards: Vec<String>) -> Self {
        let ignored = vec![false; events.len()];
        let senders = vec![Sender::Program; events.len()];
        Self { events, actions, guards, ignored, senders, hosts: Vec::new(), settings: Vec::new() }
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

    /// An event's name, but an outcome's without that of its call.
    #[must_use]
    pub fn own_name(&self, event: EventId) -> &str {
        let name = self.event_name(event);
        match self.sender(event) {
            Sender::Call(action) => &name[self.action_name(action).len() + 1..],
            Sender::Program | Sender::Timer | Sender::Queue(_) => name,
        }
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
        self.sender(event) == Sender::Timer
    }

    /// Where `event` comes from.
    #[must_use]
    pub fn sender(&self, event: EventId) -> Sender {
        self.senders[event.index()]
    }

    /// Whether `event` goes on from an earlier step with nothing between: it is an outcome, or offers a kept event.
    #[must_use]
    pub fn is_follow_up(&self, event: EventId) -> bool {
        matches!(self.sender(event), Sender::Call(_) | Sender::Queue(_))
    }

    /// The outcomes of `action`. There are none unless it is a call.
    pub fn outcomes(&self, action: ActionId) -> impl Iterator<Item = EventId> {
        self.events().filter(move |&event| self.sender(event) == Sender::Call(action))
    }

    pub(crate) fn has_calls(&self) -> bool {
        self.senders.iter().any(|sender| matches!(sender, Sender::Call(_)))
    }

    /// Whether `on else`, `any` and `except` can stand for `event`.
    pub(crate) fn is_open(&self, event: EventId) -> bool {
        !self.is_ignored(event) && self.sender(event) == Sender::Program
    }

    /// Whether this is no event, but stands for a start.
    pub(crate) fn is_start(&self, event: EventId) -> bool {
        event.index() >= self.events.len()
    }

    /// Whether `event` never comes from a name from outside: it is in the `host` line, or the machine's own.
    #[must_use]
    pub fn is_hosts(&self, event: EventId) -> bool {
        self.hosts.binary_search(&event).is_ok() || self.sender(event) != Sender::Program
    }
}
