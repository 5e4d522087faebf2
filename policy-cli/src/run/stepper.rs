//! What a replay asks of each kind of machine. A stepper steps and counts, and prints nothing.

use std::collections::BTreeMap;

use policy_compiler::{ActionId, Alphabet, Beginning, Chart, EventId, Rule, StateId, Visit};
use policy_log::Row;
use serde::Serialize;

use super::tally::Tally;
use crate::exit::Result;
use crate::timers::Timers;

pub(super) trait Stepper<'a>: Send {
    /// What is kept for each key. A machine whose state is large keeps it itself, and gives an index.
    type State: Copy + Send;

    /// A new machine for the key whose first row this is, in the state of this name or else at the start.
    fn begin(&mut self, name: Option<&str>, row: &Row<'_>) -> Result<Self::State>;

    /// Takes the step, counts it, and says whether it was handled.
    fn step(&mut self, state: &mut Self::State, event: EventId, row: &Row<'_>) -> Result<bool>;

    /// The actions that the step would propose. It has none if it is refused, or a guard has no answer.
    fn proposals(&self, state: Self::State, event: EventId, row: &Row<'_>) -> Vec<&'a str>;

    /// What the step that was just taken did, which left `state`. `event` is `None` if the policy lacks it.
    fn outcome(&self, state: Self::State, event: Option<EventId>, row: &Row<'_>) -> Outcome<'a>;

    /// Tells `timers` what the step that was just taken did, which left `state`.
    fn move_timers(&self, _state: Self::State, _event: EventId, _row: &Row<'_>, _timers: &mut Timers<'a>) {}

    /// What a prompt shows: the name of a state, or else of the start, and the events that it allows.
    fn prompt(&self, state: Option<Self::State>) -> (Name<'a>, Vec<&'a str>);

    /// What starting does, for a machine whose start can do anything, and is the same for every key.
    fn start(&self) -> Option<Detail<'a>> {
        None
    }

    /// What decided the start of the latest key and what that did, if keys can start in several ways.
    fn picked_start(&self) -> Option<(Beginning, Detail<'a>)> {
        None
    }

    /// Where a key is, if the policy is one statechart. No other kind calls, defers or has parameters.
    fn place(&self, _state: Self::State) -> Option<(&'a Chart, StateId)> {
        None
    }

    /// What all steps came to.
    fn tally(&self) -> Tally<'a>;
}

/// The name of a machine's state.
#[derive(Clone, Copy)]
pub(super) enum Name<'a> {
    /// As the author wrote it, so text shows it in quotes if it needs them.
    Written(&'a str),
    /// Made of names that have their quotes.
    Composed(&'a str),
}

impl<'a> Name<'a> {
    pub fn of(chart: &'a Chart, state: StateId) -> Self {
        let name = chart.state_name(state);
        let is_written = chart.active(state) == [name];
        if is_written { Self::Written(name) } else { Self::Composed(name) }
    }
}

pub(super) fn action_names<'a>(alphabet: &'a Alphabet, actions: &[ActionId]) -> Vec<&'a str> {
    actions.iter().map(|&action| alphabet.action_name(action)).collect()
}

/// What one row did.
pub(super) struct Outcome<'a> {
    pub change: StateChange<'a>,
    /// The first action.
    pub action: Option<&'a str>,
    pub detail: Option<Detail<'a>>,
    /// `None` if it was handled.
    pub refusal: Option<Refusal<'a>>,
}

/// Where a row took its machine.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum StateChange<'a> {
    Whole {
        before: Name<'a>,
        after: Name<'a>,
    },
    /// A system may have a thousand rules, so only those that changed state are named.
    ByRule {
        moved: Vec<Moved<'a>>,
    },
}

#[derive(Serialize)]
pub(super) struct Moved<'a> {
    pub rule: &'a str,
    pub before: Name<'a>,
    pub after: Name<'a>,
}

/// What a statechart or a system adds to an outcome.
#[derive(Serialize)]
pub(super) struct Detail<'a> {
    /// A system has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub active: Vec<&'a str>,
    pub actions: Vec<&'a str>,
    /// Those that the step asked. A start that is the same for every key has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guards: Option<BTreeMap<&'a str, bool>>,
}

#[derive(Serialize)]
pub(super) struct Refusal<'a> {
    pub allowed: Vec<&'a str>,
    pub rules: Vec<&'a str>,
    /// Of those `rules` that have one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub messages: BTreeMap<&'a str, &'a str>,
    /// The name in `refuse(..)`. In a serialized decision of the runtime, `reason` is a sentence.
    #[serde(rename = "refusal_reason", skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a str>,
    /// The guard whose answer settled a statechart's refusal. As in the runtime, that is the last that the step asked.
    #[serde(rename = "refusal_guard", skip_serializing_if = "Option::is_none")]
    pub guard: Option<&'a str>,
}

impl<'a> Refusal<'a> {
    pub fn new(allowed: Vec<&'a str>, rules: impl IntoIterator<Item = &'a Rule>) -> Self {
        let rules: BTreeMap<&str, Option<&str>> =
            rules.into_iter().map(|rule| (rule.name.as_str(), rule.message.as_deref())).collect();
        let messages = rules.iter().filter_map(|(&rule, &message)| Some((rule, message?))).collect();
        Self { allowed, rules: rules.into_keys().collect(), messages, reason: None, guard: None }
    }
}

/// The events that `state` handles for some answers of the guards that agree with those that are `known`.
pub(super) fn handled_events(chart: &Chart, state: StateId, known: impl Fn(usize) -> Option<bool>) -> Vec<EventId> {
    let agrees = |visit: &Visit| visit.answers.iter().all(|&(guard, answer)| known(guard) != Some(!answer));
    let mut events: Vec<EventId> =
        chart.steps(state).map(|(visit, ..)| visit).filter(agrees).map(|visit| visit.event).collect();
    events.dedup();
    events
}
