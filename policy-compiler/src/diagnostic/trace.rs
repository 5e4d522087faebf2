//! A run, as messages show it.

use std::fmt;

use super::text::spelled;

/// The most events of one trace that a message shows.
const MAX_SHOWN: usize = 64;

/// What the guards answered in one step, by name.
pub type Answers = Vec<(String, bool)>;

/// `Display` is a list such as `plug, accepted(cable_ok = true)`, without its middle when it is long.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// The events.
    pub events: Vec<String>,
    /// For each event, what the guards answered.
    pub answers: Vec<Answers>,
}

impl Trace {
    fn list(&self, steps: std::ops::Range<usize>) -> String {
        let step = |at: usize| {
            let answers: Vec<String> =
                self.answers[at].iter().map(|(guard, answer)| format!("{} = {answer}", spelled(guard))).collect();
            let event = spelled(&self.events[at]);
            if answers.is_empty() { event } else { format!("{event}({})", answers.join(", ")) }
        };
        steps.map(step).collect::<Vec<String>>().join(", ")
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.events.len() {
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
