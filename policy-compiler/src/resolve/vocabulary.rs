//! The events, actions and guards that a policy names.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use super::mentions::Mentions;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::{ActionId, Alphabet, EventId, Sender, position};
use crate::settings::limits::MAX_NAMES;
use crate::syntax::name::{Name, Span};
use crate::syntax::tree::Declared;

/// An alphabet, and the place where each of its names first stands.
///
/// Its guards are those that a body names. The `guards` line adds none, for no program should have to answer them.
#[derive(Clone)]
pub(crate) struct Vocabulary {
    /// With no `host` line.
    pub(crate) alphabet: Alphabet,
    pub(crate) event_spans: Vec<Span>,
    pub(crate) action_spans: Vec<Span>,
    pub(crate) guard_spans: Vec<Span>,
    /// The raised events that the program cannot send.
    pub(crate) internal: Vec<String>,
}

impl Deref for Vocabulary {
    type Target = Alphabet;

    fn deref(&self) -> &Alphabet {
        &self.alphabet
    }
}

impl Vocabulary {
    pub(crate) fn new(declared: &Declared, bodies: &[Mentions<'_>]) -> Result<Self, Diagnostic> {
        let named = bodies.iter().flat_map(|body| &body.events).map(|&(name, _)| name);
        let written = declared.ignored.iter().chain(named).chain(declared.events.iter().flatten());
        let follow_ups = bodies.iter().flat_map(|body| body.outcomes.iter().chain(&body.offers)).map(|&(name, _)| name);
        let (events, event_spans) = sorted_names(written.clone().chain(follow_ups), "events")?;
        let proposed = bodies.iter().flat_map(|body| &body.actions).copied();
        let (actions, action_spans) = sorted_names(proposed.chain(declared.actions.iter().flatten()), "actions")?;
        let (guards, guard_spans) = sorted_names(bodies.iter().flat_map(|body| &body.guards).copied(), "guards")?;
        let raised = bodies.iter().flat_map(|body| &body.raised).copied();
        let (mut internal, _) = sorted_names(raised.clone(), "raised events")?;
        internal.retain(|name| position(&events, name).is_none());
        let alphabet = Alphabet::new(events, actions, guards);
        let mut this = Self { alphabet, event_spans, action_spans, guard_spans, internal };
        for name in &declared.ignored {
            let event = this.event(name);
            this.alphabet.ignored[event.index()] = true;
        }
        for body in bodies {
            this.add_senders(body)?;
        }
        let is_follow_up = |name: &&Name| this.find_event(&name.text).is_some_and(|event| this.is_follow_up(event));
        let has_follow_ups = bodies.iter().any(|body| !body.outcomes.is_empty() || !body.offers.is_empty());
        match written.chain(raised).filter(|_| has_follow_ups).find(is_follow_up) {
            Some(name) => Err(taken_name(name)),
            None => Ok(this),
        }
    }

    fn add_senders(&mut self, body: &Mentions<'_>) -> Result<(), Diagnostic> {
        let mut sent: Vec<(&Name, Sender)> = body.timers.iter().map(|&timer| (timer, Sender::Timer)).collect();
        sent.extend(body.outcomes.iter().map(|&(outcome, call)| (outcome, Sender::Call(self.action(call)))));
        sent.extend(body.offers.iter().map(|&(offer, event)| (offer, Sender::Queue(self.event(event)))));
        for (name, sender) in sent {
            let event = self.event(name);
            if ![Sender::Program, sender]
                .contains(&std::mem::replace(&mut self.alphabet.senders[event.index()], sender))
            {
                return Err(taken_name(name));
            }
        }
        Ok(())
    }

    /// An event of the policy. Its names were checked when it was read, so it is here.
    pub(crate) fn event(&self, name: &Name) -> EventId {
        EventId::new(self.events.partition_point(|event| *event < name.text))
    }

    /// An action of the policy.
    pub(crate) fn action(&self, name: &Name) -> ActionId {
        ActionId::new(self.actions.partition_point(|action| *action < name.text))
    }

    pub(crate) fn all_except(&self, names: &[Name]) -> Vec<EventId> {
        let mut excluded = self.ignored.clone();
        for name in names {
            excluded[self.event(name).index()] = true;
        }
        (0..self.events.len()).filter(|&event| !excluded[event]).map(EventId::new).collect()
    }

    /// The names of one rule: the events that it receives, and what else it names.
    pub(crate) fn of_rule(&self, body: &Mentions<'_>) -> Result<Self, Diagnostic> {
        let follow_ups = body.outcomes.iter().chain(&body.offers).map(|&(name, _)| name);
        let named = body.events.iter().map(|&(name, _)| name).chain(follow_ups);
        let mut own: BTreeSet<usize> = named.map(|name| self.event(name).index()).collect();
        if body.has_else || !body.classes.is_empty() {
            let is_open = |&event: &EventId| self.is_open(event) && !body.internal.contains(self.event_name(event));
            own.extend(self.events().filter(is_open).map(EventId::index));
        }
        let events: Vec<String> = own.iter().map(|&event| self.events[event].clone()).collect();
        let (actions, action_spans) = sorted_names(body.actions.iter().copied(), "actions")?;
        let (guards, guard_spans) = sorted_names(body.guards.iter().copied(), "guards")?;
        let internal = body.raised.iter().copied().filter(|name| position(&events, &name.text).is_none());
        let (internal, _) = sorted_names(internal, "raised events")?;
        let event_spans = own.iter().map(|&event| self.event_spans[event].clone()).collect();
        let mut alphabet = Alphabet::new(events, actions, guards);
        for (sender, &event) in alphabet.senders.iter_mut().zip(&own) {
            *sender = if self.senders[event] == Sender::Timer { Sender::Timer } else { Sender::Program };
        }
        let mut rule = Self { alphabet, event_spans, action_spans, guard_spans, internal };
        rule.add_senders(body).map(|()| rule)
    }

    /// The events of the `host` line, sorted. It declares none, so that it is no part of the fingerprint.
    pub(crate) fn hosts(&self, names: &[Name]) -> Vec<EventId> {
        names.iter().map(|name| self.event(name)).collect::<BTreeSet<EventId>>().into_iter().collect()
    }

    /// The work, and so the memory, of the names in each rule's chart.
    pub(crate) fn copy_cost(&self) -> usize {
        self.events.iter().chain(&self.actions).map(|name| 12 + name.len() / 4).sum()
    }
}

fn taken_name(name: &Name) -> Diagnostic {
    let message = format!("{} is the name of a call's outcome, or of a kept event", quoted(&name.text));
    Diagnostic::new(Kind::Name, message)
        .at(name.span.clone())
        .with_help("only the machine sends those, and no line lists them; remove this, or give it another name")
}

/// Each name once, and the place where it first comes.
pub(super) fn sorted_names<'a>(
    names: impl Iterator<Item = &'a Name>,
    what: &str,
) -> Result<(Vec<String>, Vec<Span>), Diagnostic> {
    let mut first: BTreeMap<&str, &Span> = BTreeMap::new();
    for name in names {
        first.entry(&name.text).or_insert_with(|| &name.span);
        if first.len() > MAX_NAMES {
            return Err(Diagnostic::new(Kind::TableLimit, format!("the policy names more than 4,096 {what}"))
                .at(name.span.clone())
                .with_help("give those that the policy treats alike one name, or split the policy"));
        }
    }
    Ok(first.into_iter().map(|(name, span)| (name.to_owned(), span.clone())).collect())
}
