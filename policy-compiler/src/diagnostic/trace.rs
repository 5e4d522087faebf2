//! A run, as messages show it.

use std::fmt;

use super::text::{cut, spelled, spelled_event};

/// The most events of one trace that a message shows.
const MAX_SHOWN: usize = 64;

/// What the guards answered in one step, by name.
pub type Answers = Vec<(String, bool)>;

/// What decided how a machine started. Both lists are empty for most policies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Beginning {
    /// The parameters, with their values as the language spells them.
    pub params: Vec<(String, String)>,
    /// What the start's guards answered.
    pub answers: Answers,
}

impl Beginning {
    /// Whether nothing decided it.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.params.is_empty() && self.answers.is_empty()
    }
}

/// Such as `start(listen_only = true)`.
impl fmt::Display for Beginning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params = self.params.iter().map(|(name, value)| format!("{} = {}", spelled(name), cut(value)));
        write!(f, "start({})", params.chain(self.answers.iter().map(spelled_answer)).collect::<Vec<_>>().join(", "))
    }
}

fn spelled_answer((guard, answer): &(String, bool)) -> String {
    format!("{} = {answer}", spelled(guard))
}

/// `Display` is a list such as `plug, accepted(cable_ok = true)`, without its middle when it is long.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// How it started.
    pub start: Beginning,
    /// The events.
    pub events: Vec<String>,
    /// For each event, what the guards answered.
    pub answers: Vec<Answers>,
}

impl Trace {
    fn list(&self, steps: std::ops::Range<usize>) -> String {
        let step = |at: usize| {
            let answers: Vec<String> = self.answers[at].iter().map(spelled_answer).collect();
            let event = spelled_event(&self.events[at]);
            if answers.is_empty() { event } else { format!("{event}({})", answers.join(", ")) }
        };
        steps.map(step).collect::<Vec<String>>().join(", ")
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.start.is_empty() {
            write!(f, "{}{}", self.start, if self.events.is_empty() { "" } else { ", " })?;
        }
        match self.events.len() {
            0 if !self.start.is_empty() => Ok(()),
            0 => f.write_str("(no event: at the start)"),
            length @ 1..=MAX_SHOWN => f.write_str(&self.list(0..length)),
            length => {
                let head = self.list(0..MAX_SHOWN / 2);
                let tail = self.list(length - MAX_SHOWN / 2..length);
                write!(f, "{head}, ... {} more ..., {tail}", length - MAX_SHOWN)
            }
        }
    }
}
