//! What a replay asks of each kind of machine. A stepper steps and counts, and prints nothing.

use std::collections::BTreeMap;

use policy_compiler::{ActionId, Alphabet, Chart, EventId, Rule, StateId};
use policy_log::Row;
use policy_tools::Transition;
use serde::Serialize;

use crate::exit::Result;
use crate::timers::Timers;

pub(super) trait Stepper<'a>: Send {
    /// What is kept for each key. A machine whose state is large keeps it itself, and gives an index.
    type State: Copy + Send;

    /// A new machine, in the state of this name or else at the start.
    fn begin(&mut self, name: Option<&str>) -> Result<Self::State>;

    /// Takes the step, counts it, and says whether it was handled.
    fn step(&mut self, state: &mut Self::State, event: EventId, row: &Row<'_>) -> Result<bool>;

    /// What the step that was just taken did, which left `state`. `event` is `None` if the policy lacks it.
    fn outcome(&self, state: Self::State, event: Option<EventId>, row: &Row<'_>) -> Outcome<'a>;

    /// Tells `timers` what the step that was just taken did, which left `state`.
    fn move_timers(&self, _state: Self::State, _event: EventId, _row: &Row<'_>, _timers: &mut Timers<'a>) {}

    /// The name of a state, or else of the start, and the events that it allows.
    fn place(&self, state: Option<Self::State>) -> (Name<'a>, Vec<&'a str>);

    /// What starting does, for a machine whose start can do anything.
    fn start(&self) -> Option<Nested<'a>> {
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
    pub motion: Motion<'a>,
    /// The first action.
    pub action: Option<&'a str>,
    pub nested: Option<Nested<'a>>,
    /// `None` if it was handled.
    pub refusal: Option<Refusal<'a>>,
}

/// Where a row took its machine.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Motion<'a> {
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
pub(super) struct Nested<'a> {
    /// A system has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub active: Vec<&'a str>,
    pub actions: Vec<&'a str>,
    /// Those that the step asked. The start asks none.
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
}

impl<'a> Refusal<'a> {
    pub fn new(allowed: Vec<&'a str>, rules: impl IntoIterator<Item = &'a Rule>) -> Self {
        let rules: BTreeMap<&str, Option<&str>> =
            rules.into_iter().map(|rule| (rule.name.as_str(), rule.message.as_deref())).collect();
        let messages = rules.iter().filter_map(|(&rule, &message)| Some((rule, message?))).collect();
        Self { allowed, rules: rules.into_keys().collect(), messages }
    }
}

#[derive(Default)]
pub(super) struct Tally<'a> {
    pub handled: u64,
    pub refused: u64,
    /// How often each action was proposed, if it was.
    pub actions: BTreeMap<&'a str, u64>,
    /// How many events each rule of a system refused, if it refused any.
    pub refused_by: Option<BTreeMap<&'a str, u64>>,
    pub transitions: u64,
    /// Those of one state are together.
    pub never_taken: Vec<Untaken<'a>>,
}

/// An edge of a flat policy, or a branch of a statechart as it was written.
#[derive(Serialize)]
pub(super) struct Untaken<'a> {
    /// Only in a system.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<&'a str>,
    pub state: Option<&'a str>,
    pub event: String,
    pub next: Option<String>,
    /// Only a branch has one, which may be empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

impl<'a> Untaken<'a> {
    pub fn branch(rule: Option<&'a str>, branch: Transition<'a>) -> Self {
        let next = (!branch.targets.is_empty()).then(|| branch.targets.join("+"));
        Self { rule, state: branch.state, event: branch.trigger, next, condition: Some(branch.condition) }
    }
}
