//! Why `run` or `audit` is no success even if no rule was broken.

use std::fmt;

use policy_compiler::Chart;
use policy_compiler::text::spelled;
use serde::Serialize;

use crate::log::{Ending, Log};
use crate::terminal::BAD;
use crate::timers::Timers;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    RefusedEvents,
    LetterCase,
    NoKnownEvent,
    Format,
    Timers,
}

#[derive(Serialize)]
pub struct Doubt {
    code: Code,
    /// The cause, and then the fix.
    message: String,
}

impl Doubt {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// If an unknown event shows that the log was read in the wrong format.
    pub fn misread(log: &Log<'_>, event: &str) -> Option<Self> {
        log.misreading(event).map(|message| Self::new(Code::Format, message))
    }

    /// One for each rule whose timers could not be judged.
    pub fn timers(timers: &Timers<'_>, chart: &Chart, ending: &Ending) -> Vec<Self> {
        let doubt = |(rule, cause): (usize, String)| {
            let owner = chart.system().map(|system| format!(" of rule {}", spelled(&system.members[rule].name)));
            Self::new(Code::Timers, format!("the timers{} were not judged: {cause}", owner.unwrap_or_default()))
        };
        timers.unjudged(ending.time.is_some()).into_iter().map(doubt).collect()
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{BAD}no success{BAD:#}: {}", self.message)
    }
}
