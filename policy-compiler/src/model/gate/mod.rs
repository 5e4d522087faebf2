//! A gate: a system whose rules know arguments, keys and time. `docs/gates.md` has its meaning.
//!
//! A rule has an *instance* for each value of its keys, and each instance has a [`Memory`]. `step.rs` says what a call
//! does to one instance, and `state.rs` steps them all.

mod filter;
mod print;
pub(crate) mod samples;
mod state;
mod step;

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

pub use self::filter::{Filter, Operand};
pub use self::state::{GateState, Judgement, Objection, Obligation};
pub use self::step::{Memory, Reading};
use super::{Alphabet, Chart, EventId};
pub use crate::syntax::gate::ArgumentType;
pub use crate::syntax::tree::Relation;

/// Rules that must all agree on each call. It has no actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gate {
    pub(crate) alphabet: Alphabet,
    /// For each event, in the order of the text.
    pub arguments: Vec<Vec<Argument>>,
    /// In the order of the text.
    pub rules: Vec<GateRule>,
    /// For each event, the rules that mention it.
    pub receivers: Vec<Vec<usize>>,
}

/// An argument of an event, or a key of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// Its name.
    pub name: String,
    /// The values that it can have. A key has those of all the arguments that give it.
    pub kind: ArgumentType,
}

/// What an argument is in one call.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// A number, 0 or 1 for a boolean, or the index of a word.
    Number(i64),
    /// A text.
    Text(String),
}

/// An event with a value for each of its arguments, which that argument [admits](Argument::admits).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The event.
    pub event: EventId,
    /// In the order of [`Gate::arguments`].
    pub values: Vec<Value>,
}

/// A rule, or an assertion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GateRule {
    /// Its name.
    pub name: String,
    /// What to tell whoever it refuses.
    pub message: Option<String>,
    /// Without any, it has one instance.
    pub keys: Vec<Argument>,
    /// By event.
    pub receptions: Vec<Reception>,
    /// What an instance does.
    pub logic: Logic,
}

/// How a rule reads the calls of one event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reception {
    /// The event.
    pub event: EventId,
    /// Each once, and at most 32. A set of them is a mask, in which the first is the lowest bit.
    pub mentions: Vec<Mention>,
    /// For a property or a budget, the masks of the mentions that are its X, its Y and its Z.
    pub roles: [u32; 3],
    /// For a property, where it refuses no X.
    pub excuse: Filter,
    /// For a budget, the argument that it sums. Without one, a call counts as 1.
    pub amount: Option<usize>,
    /// For a machine, each mask that a call can fit, with the chart's event for it. Sorted, and without 0.
    pub letters: Vec<(u32, EventId)>,
}

/// One `test(e where C)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// For each key of the rule, the argument that gives it. With `None`, it goes to every instance.
    pub keys: Option<Vec<usize>>,
    /// What else a call must meet.
    pub filter: Filter,
}

/// What each instance of a rule does with the calls that fit its mentions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Logic {
    /// A property. The Z of a `requires` is its `undone by`.
    Property {
        /// Which one.
        relation: Relation,
        /// How long a Y counts, or how long an obligation may stay open.
        within: Option<Duration>,
    },
    /// `at most`. Its Z is its `until`.
    Budget {
        /// The most that it permits.
        limit: u64,
        /// How long a call counts.
        within: Option<Duration>,
    },
    /// An expression, a chart or a statechart, with no actions and no timers.
    Machine {
        /// Its events are the [letters](Reception::letters).
        chart: Arc<Chart>,
        /// For each of its guards, the gate's.
        guards: Vec<usize>,
    },
}

impl Deref for Gate {
    type Target = Alphabet;

    fn deref(&self) -> &Alphabet {
        &self.alphabet
    }
}

impl Gate {
    pub(crate) fn new(alphabet: Alphabet, arguments: Vec<Vec<Argument>>, rules: Vec<GateRule>) -> Self {
        let mut receivers = vec![Vec::new(); alphabet.events.len()];
        for (number, rule) in rules.iter().enumerate() {
            rule.receptions.iter().for_each(|reception| receivers[reception.event.index()].push(number));
        }
        Self { alphabet, arguments, rules, receivers }
    }

    /// The index of the rule of that name.
    #[must_use]
    pub fn find_rule(&self, name: &str) -> Option<usize> {
        self.rules.iter().position(|rule| rule.name == name)
    }

    /// Whether `event` is refused because no rule mentions it.
    #[must_use]
    pub fn is_stray(&self, event: EventId) -> bool {
        self.receivers[event.index()].is_empty() && !self.is_ignored(event)
    }

    /// Whether some rule has a window.
    #[must_use]
    pub fn is_timed(&self) -> bool {
        self.rules.iter().any(|rule| rule.window().is_some())
    }
}

impl GateRule {
    /// How it reads the calls of `event`, if it mentions that.
    #[must_use]
    pub fn reception(&self, event: EventId) -> Option<&Reception> {
        self.receptions.binary_search_by_key(&event, |it| it.event).ok().map(|at| &self.receptions[at])
    }

    /// The names of its keys.
    #[must_use]
    pub fn key_names(&self) -> Vec<&str> {
        self.keys.iter().map(|key| key.name.as_str()).collect()
    }

    /// Its `within`.
    #[must_use]
    pub fn window(&self) -> Option<Duration> {
        match self.logic {
            Logic::Property { within, .. } | Logic::Budget { within, .. } => within,
            Logic::Machine { .. } => None,
        }
    }

    /// That of a machine.
    #[must_use]
    pub fn chart(&self) -> Option<&Chart> {
        if let Logic::Machine { chart, .. } = &self.logic { Some(chart) } else { None }
    }

    /// Whether it says what must still come, and refuses nothing.
    #[must_use]
    pub fn is_obligation(&self) -> bool {
        matches!(self.logic, Logic::Property { relation, .. } if relation.is_obligation())
    }

    /// How many values its keys have together, unless that is more than any memory holds.
    #[must_use]
    pub fn key_count(&self) -> Option<u32> {
        self.keys.iter().try_fold(1_u32, |count, key| {
            let (least, greatest) = key.kind.bounds()?;
            count.checked_mul(u32::try_from(greatest.abs_diff(least)).ok()?.checked_add(1)?)
        })
    }
}

impl Argument {
    /// Whether it can have this value.
    #[must_use]
    pub fn admits(&self, value: &Value) -> bool {
        match (&self.kind, value) {
            (ArgumentType::Text(most), Value::Text(text)) => text.len() <= *most,
            (kind, Value::Number(number)) => kind.bounds().is_some_and(|(least, most)| (least..=most).contains(number)),
            (_, Value::Text(_)) => false,
        }
    }
}

impl Mention {
    /// The key of the instance that it sends `call` to, unless that is every one.
    #[must_use]
    pub fn key_of(&self, call: &Call) -> Option<Vec<Value>> {
        Some(self.keys.as_ref()?.iter().map(|&argument| call.values[argument].clone()).collect())
    }
}
