//! A run, as messages show it.

use std::fmt;
use std::time::Duration;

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
        let params = self.params.iter().map(spelled_value);
        write!(f, "start({})", params.chain(self.answers.iter().map(spelled_answer)).collect::<Vec<_>>().join(", "))
    }
}

fn spelled_value((name, value): &(String, String)) -> String {
    format!("{} = {}", spelled(name), cut(value))
}

fn spelled_answer((guard, answer): &(String, bool)) -> String {
    format!("{} = {answer}", spelled(guard))
}

/// When the steps of a run come. The machine starts at zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeline {
    /// For each event.
    pub times: Vec<Duration>,
    /// For each start of a timer with a named duration: how many events have come, the timer's event, and its length.
    pub lengths: Vec<(usize, String, Duration)>,
    /// Until when nothing more comes, if that matters.
    pub end: Option<Duration>,
}

fn spelled_time(time: Duration) -> String {
    if time.is_zero() { "0s".to_owned() } else { format!("{time:?}").replace('µ', "u") }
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
    /// For each event of a gate, its arguments, with their values as the language spells them.
    pub arguments: Vec<Vec<(String, String)>>,
    /// When they come, where that is known.
    pub timeline: Option<Timeline>,
}

impl Trace {
    /// Its timeline, unless no time passes.
    fn times(&self) -> Option<&Timeline> {
        self.timeline.as_ref().filter(|it| it.end.is_some() || it.times.last().is_some_and(|last| !last.is_zero()))
    }

    /// Such as " [retry in 2s]", for the named durations that start after this many events.
    fn lengths(&self, events: usize) -> String {
        let lengths = self.times().into_iter().flat_map(|it| &it.lengths).filter(|(after, ..)| *after == events);
        let lengths: Vec<String> =
            lengths.map(|(_, timer, length)| format!("{} in {}", spelled(timer), spelled_time(*length))).collect();
        if lengths.is_empty() { String::new() } else { format!(" [{}]", lengths.join(", ")) }
    }

    fn step(&self, at: usize) -> String {
        let arguments = self.arguments.get(at).into_iter().flatten().map(spelled_value);
        let answers: Vec<String> = arguments.chain(self.answers[at].iter().map(spelled_answer)).collect();
        let answers = if answers.is_empty() { String::new() } else { format!("({})", answers.join(", ")) };
        let time = self.times().and_then(|it| it.times.get(at));
        let time = time.map_or(String::new(), |&time| format!(" at {}", spelled_time(time)));
        [spelled_event(&self.events[at]), answers, time, self.lengths(at + 1)].concat()
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = if self.start.is_empty() { "start".to_owned() } else { self.start.to_string() } + &self.lengths(0);
        let mut parts = Vec::from_iter(Some(start).filter(|start| start != "start"));
        let length = self.events.len();
        if length > MAX_SHOWN {
            parts.extend((0..MAX_SHOWN / 2).map(|at| self.step(at)));
            parts.push(format!("... {} more ...", length - MAX_SHOWN));
            parts.extend((length - MAX_SHOWN / 2..length).map(|at| self.step(at)));
        } else {
            parts.extend((0..length).map(|at| self.step(at)));
        }
        parts.extend(self.times().and_then(|it| it.end).map(|end| format!("nothing until {}", spelled_time(end))));
        if parts.is_empty() { f.write_str("(no event: at the start)") } else { f.write_str(&parts.join(", ")) }
    }
}
