//! The events, actions and guards that a policy names.

use std::collections::{BTreeMap, BTreeSet};

use super::mentions::Mentions;
use crate::chart::{ActionId, Chart, EventId, position};
use crate::diagnostic::text::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind};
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
    /// All raised events, listed or not.
    raised: Vec<String>,
}

impl Vocabulary {
    pub(crate) fn new<'a>(declared: &'a Declared, bodies: &[Mentions<'a>]) -> Result<Self, Diagnostic> {
        let mut named = Vec::new();
        let mut excepted = Vec::new();
        let mut proposed = Vec::new();
        let mut timers = Vec::new();
        let mut guards = Vec::new();
        let mut raised = Vec::new();
        for body in bodies {
            named.extend(body.events.iter().map(|&(name, _)| name));
            excepted.append(&mut body.excepted());
            proposed.extend(&body.actions);
            timers.extend(&body.timers);
            guards.extend(&body.guards);
            raised.extend(&body.raised);
        }
        let each = |names: Option<&'a Vec<Name>>| names.map_or(Vec::new(), |names| names.iter().collect());
        let ignored = each(Some(&declared.ignored));
        let listed_events = each(declared.events.as_ref());
        let listed_actions = each(declared.actions.as_ref());
        if declared.events.is_some() {
            check_listed("event", &[&listed_events, &ignored, &timers], &[&named, &excepted])?;
        }
        if declared.actions.is_some() {
            check_listed("action", &[&listed_actions], &[&proposed])?;
        }
        if declared.guards.is_some() {
            check_listed("guard", &[&each(declared.guards.as_ref())], &[&guards])?;
        }
        let (events, event_spans) = sorted_names(&[&ignored, &named, &listed_events], "events")?;
        let (actions, action_spans) = sorted_names(&[&proposed, &listed_actions], "actions")?;
        let (guards, guard_spans) = sorted_names(&[&guards], "guards")?;
        let (raised, _) = sorted_names(&[&raised], "raised events")?;
        let internal = raised.iter().filter(|name| position(&events, name).is_none()).cloned().collect();
        let none = vec![false; events.len()];
        let mut vocabulary = Self {
            ignored: none.clone(),
            timers: none,
            events,
            event_spans,
            actions,
            action_spans,
            guards,
            guard_spans,
            internal,
            raised,
        };
        for name in timers {
            let event = vocabulary.event(name);
            vocabulary.timers[event.index()] = true;
        }
        for name in ignored {
            let event = vocabulary.event(name);
            vocabulary.ignored[event.index()] = true;
        }
        for name in named {
            vocabulary.known_event(name)?;
        }
        let moving = vocabulary.all_except(&[]).len();
        for &(class, names) in bodies.iter().flat_map(|body| &body.classes) {
            let mut excluded = names.iter().map(|name| vocabulary.known_event(name)).collect::<Result<Vec<_>, _>>()?;
            excluded.sort();
            excluded.dedup();
            if excluded.len() == moving {
                return Err(Diagnostic::new(Kind::Name, "this matches no event, because the policy names no other")
                    .at(class.span.clone())
                    .with_help(
                        "`any` and `except` choose among the events that the policy names; name one with `test(...)`",
                    ));
            }
        }
        Ok(vocabulary)
    }

    /// An event that a property may name. Runs do not show a `raise`, so a proof about one would leave it out.
    pub(crate) fn observed_event(&self, name: &Name) -> Result<EventId, Diagnostic> {
        if position(&self.raised, &name.text).is_none() {
            return self.known_event(name);
        }
        Err(Diagnostic::new(
            Kind::Name,
            format!("the event {} is raised, so no property may name it", quoted(&name.text)),
        )
        .at(name.span.clone())
        .with_help("name an action of a row that takes it, or raise an event of another name"))
    }

    /// An event that the policy must name somewhere, and must not ignore.
    pub(crate) fn known_event(&self, name: &Name) -> Result<EventId, Diagnostic> {
        let event = position(&self.events, &name.text)
            .ok_or_else(|| unknown(name, ("event", &self.events), ("action", "act", &self.actions)))?;
        if self.ignored[event] {
            return Err(Diagnostic::new(
                Kind::Name,
                format!("the event {} is ignored, so nothing else may name it", quoted(&name.text)),
            )
            .at(name.span.clone())
            .labelled(self.event_spans[event].clone(), "ignored here")
            .with_help("an ignored event is always handled; take it out of `ignore`, or out of this place"));
        }
        Ok(EventId::new(event))
    }

    pub(crate) fn known_action(&self, name: &Name) -> Result<ActionId, Diagnostic> {
        position(&self.actions, &name.text)
            .map(ActionId::new)
            .ok_or_else(|| unknown(name, ("action", &self.actions), ("event", "test", &self.events)))
    }

    /// An event of a body. This vocabulary was made from those, so it is here.
    pub(crate) fn event(&self, name: &Name) -> EventId {
        EventId::new(self.events.partition_point(|event| *event < name.text))
    }

    /// An action of a body.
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

    /// For each event, whether it goes to a rule with these mentions.
    pub(crate) fn received_by(&self, body: &Mentions<'_>) -> Vec<bool> {
        let names_all = body.has_else || !body.classes.is_empty();
        let mut received: Vec<bool> = self.ignored.iter().map(|ignored| names_all && !ignored).collect();
        for (name, _) in &body.events {
            received[self.event(name).index()] = true;
        }
        received
    }

    /// The names of one rule of a system: the events that it receives, and what else it names.
    pub(crate) fn of_rule(&self, body: &Mentions<'_>) -> Result<Self, Diagnostic> {
        let mut own: BTreeSet<usize> = body.events.iter().map(|(name, _)| self.event(name).index()).collect();
        if body.has_else || !body.classes.is_empty() {
            let is_open = |&event: &usize| {
                !self.ignored[event] && !self.timers[event] && !body.internal.contains(self.events[event].as_str())
            };
            own.extend((0..self.events.len()).filter(is_open));
        }
        let events: Vec<String> = own.iter().map(|&event| self.events[event].clone()).collect();
        let (actions, action_spans) = sorted_names(&[&body.actions], "actions")?;
        let (guards, guard_spans) = sorted_names(&[&body.guards], "guards")?;
        let mut internal = body.raised.clone();
        internal.retain(|name| position(&events, &name.text).is_none());
        Ok(Self {
            raised: Vec::new(),
            internal: sorted_names(&[&internal], "raised events")?.0,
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
    pub(crate) fn hosts(&self, names: &[Name]) -> Result<Vec<EventId>, Diagnostic> {
        let event = |name: &Name| {
            position(&self.events, &name.text).map_or_else(|| self.known_event(name), |event| Ok(EventId::new(event)))
        };
        Ok(names.iter().map(event).collect::<Result<BTreeSet<EventId>, _>>()?.into_iter().collect())
    }

    /// A chart with these names, and no state yet.
    pub(crate) fn empty_chart(&self) -> Chart {
        let mut chart = Chart::empty(self.events.clone(), self.ignored.clone(), self.actions.clone());
        chart.guards.clone_from(&self.guards);
        chart
    }

    /// The work, and so the memory, of the names in each rule's chart.
    pub(crate) fn copy_cost(&self) -> usize {
        self.events.iter().chain(&self.actions).map(|name| 12 + name.len() / 4).sum()
    }
}

/// With an `events`, `actions` or `guards` line, the first name that it lacks is an error.
fn check_listed(what: &str, listed: &[&[&Name]], used: &[&[&Name]]) -> Result<(), Diagnostic> {
    let (listed, _) = sorted_names(listed, &format!("{what}s"))?;
    let mut first: Option<&Name> = None;
    for name in used.concat() {
        if position(&listed, &name.text).is_none() && first.is_none_or(|first| name.span.start < first.span.start) {
            first = Some(name);
        }
    }
    let Some(name) = first else { return Ok(()) };
    let help = match nearest(&name.text, listed.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean {}? If it is another {what}, add it to that line", quoted(meant)),
        None => "correct the name, or add it to that line".to_owned(),
    };
    let message = format!("the {what} {} is not in the `{what}s` line", quoted(&name.text));
    Err(Diagnostic::new(Kind::Name, message).at(name.span.clone()).with_help(help))
}

fn sorted_names(lists: &[&[&Name]], what: &str) -> Result<(Vec<String>, Vec<Span>), Diagnostic> {
    let mut first: BTreeMap<&str, &Span> = BTreeMap::new();
    for name in lists.concat() {
        first.entry(&name.text).or_insert_with(|| &name.span);
        if first.len() > MAX_NAMES {
            return Err(Diagnostic::new(Kind::TableLimit, format!("the policy names more than 4,096 {what}"))
                .at(name.span.clone())
                .with_help("give those that the policy treats alike one name, or split the policy"));
        }
    }
    Ok(first.into_iter().map(|(name, span)| (name.to_owned(), span.clone())).collect())
}

fn unknown(
    name: &Name,
    (what, known): (&str, &[String]),
    (other, keyword, others): (&str, &str, &[String]),
) -> Diagnostic {
    let help = if position(others, &name.text).is_some() {
        format!("it is an {other}, which a property names with `{keyword}(...)`")
    } else if let Some(meant) = nearest(&name.text, known.iter().map(String::as_str)) {
        format!("did you mean {}?", quoted(meant))
    } else {
        format!("correct the name, or use the {what} in the policy")
    };
    Diagnostic::new(Kind::Name, format!("the policy has no {what} {}: it appears nowhere else", quoted(&name.text)))
        .at(name.span.clone())
        .with_help(help)
}
