//! The events, actions and guards that a policy names.

use std::collections::{BTreeMap, BTreeSet};

use super::mentions::Mentions;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::{ActionId, Alphabet, EventId, position};
use crate::settings::limits::MAX_NAMES;
use crate::syntax::name::{Name, Span};
use crate::syntax::tree::Declared;

/// The lists are sorted, and each event, action and guard has the place where it first stands.
#[derive(Clone)]
pub(crate) struct Vocabulary {
    pub(crate) events: Vec<String>,
    pub(crate) event_spans: Vec<Span>,
    pub(crate) ignored: Vec<bool>,
    pub(crate) actions: Vec<String>,
    pub(crate) action_spans: Vec<Span>,
    /// Those that a body names. The `guards` line adds none, for no program should have to answer them.
    pub(crate) guards: Vec<String>,
    pub(crate) guard_spans: Vec<Span>,
    /// For each event, whether it is a timer's.
    pub(crate) timers: Vec<bool>,
    /// The raised events that the program cannot send.
    pub(crate) internal: Vec<String>,
}

impl Vocabulary {
    pub(crate) fn new(declared: &Declared, bodies: &[Mentions<'_>]) -> Result<Self, Diagnostic> {
        let named = bodies.iter().flat_map(|body| &body.events).map(|&(name, _)| name);
        let events = declared.ignored.iter().chain(named).chain(declared.events.iter().flatten());
        let (events, event_spans) = sorted_names(events, "events")?;
        let proposed = bodies.iter().flat_map(|body| &body.actions).copied();
        let (actions, action_spans) = sorted_names(proposed.chain(declared.actions.iter().flatten()), "actions")?;
        let (guards, guard_spans) = sorted_names(bodies.iter().flat_map(|body| &body.guards).copied(), "guards")?;
        let (mut internal, _) = sorted_names(bodies.iter().flat_map(|body| &body.raised).copied(), "raised events")?;
        internal.retain(|name| position(&events, name).is_none());
        Ok(Self {
            ignored: flags(&events, declared.ignored.iter()),
            timers: flags(&events, bodies.iter().flat_map(|body| &body.timers).copied()),
            events,
            event_spans,
            actions,
            action_spans,
            guards,
            guard_spans,
            internal,
        })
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
        let mut own: BTreeSet<usize> = body.events.iter().map(|(name, _)| self.event(name).index()).collect();
        if body.has_else || !body.classes.is_empty() {
            let is_open = |&event: &usize| {
                !self.ignored[event] && !self.timers[event] && !body.internal.contains(self.events[event].as_str())
            };
            own.extend((0..self.events.len()).filter(is_open));
        }
        let events: Vec<String> = own.iter().map(|&event| self.events[event].clone()).collect();
        let (actions, action_spans) = sorted_names(body.actions.iter().copied(), "actions")?;
        let (guards, guard_spans) = sorted_names(body.guards.iter().copied(), "guards")?;
        let internal = body.raised.iter().copied().filter(|name| position(&events, &name.text).is_none());
        let (internal, _) = sorted_names(internal, "raised events")?;
        Ok(Self {
            internal,
            guards,
            guard_spans,
            event_spans: own.iter().map(|&event| self.event_spans[event].clone()).collect(),
            timers: own.iter().map(|&event| self.timers[event]).collect(),
            ignored: vec![false; own.len()],
            events,
            actions,
            action_spans,
        })
    }

    /// The events of the `host` line, sorted. It declares none, so that it is no part of the fingerprint.
    pub(crate) fn hosts(&self, names: &[Name]) -> Vec<EventId> {
        names.iter().map(|name| self.event(name)).collect::<BTreeSet<EventId>>().into_iter().collect()
    }

    /// These names, with no `host` line.
    pub(crate) fn alphabet(&self) -> Alphabet {
        let names = Alphabet::new(self.events.clone(), self.actions.clone(), self.guards.clone());
        Alphabet { ignored: self.ignored.clone(), timers: self.timers.clone(), ..names }
    }

    /// The work, and so the memory, of the names in each rule's chart.
    pub(crate) fn copy_cost(&self) -> usize {
        self.events.iter().chain(&self.actions).map(|name| 12 + name.len() / 4).sum()
    }
}

/// For each of `events`, whether it is among `names`.
fn flags<'a>(events: &[String], names: impl Iterator<Item = &'a Name>) -> Vec<bool> {
    let mut flags = vec![false; events.len()];
    for event in names.filter_map(|name| position(events, &name.text)) {
        flags[event] = true;
    }
    flags
}

/// Each name once, and the place where it first comes.
fn sorted_names<'a>(names: impl Iterator<Item = &'a Name>, what: &str) -> Result<(Vec<String>, Vec<Span>), Diagnostic> {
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
