//! Why `run` or `audit` is no success even if no rule was broken.

use std::fmt;

use policy_compiler::Rule;
use policy_compiler::text::{quoted, spelled};
use policy_log::Ending;
use serde::Serialize;

use crate::log::Log;
use crate::machines::Machines;
use crate::terminal::BAD;
use crate::timers::Timers;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    RefusedEvents,
    LetterCase,
    KeyCase,
    NoKnownEvent,
    Format,
    Timers,
}

#[derive(Serialize)]
pub struct Doubt {
    code: Code,
    /// The rule that it is about, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The cause, and then the fix.
    message: String,
}

impl Doubt {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, rule: None, message: message.into() }
    }

    /// If an unknown event shows that the log was read in the wrong format.
    pub fn misread(log: &Log<'_>, event: &str) -> Option<Self> {
        log.reader.misreading(event).map(|message| Self::new(Code::Format, message))
    }

    /// If one case may have been split in two.
    pub fn keys(machines: &Machines<impl Copy>, log: &Log<'_>) -> Option<Self> {
        let twins = if log.has_exact_keys() { None } else { machines.case_twins() };
        let [one, other] = twins?.map(quoted);
        let cause = format!("the keys {one} and {other} differ only in letter case, and were judged apart");
        Some(Self::new(Code::KeyCase, cause + "; spell each key one way, or pass `--exact-keys` if they are two"))
    }

    /// One for each rule whose timers could not be judged. A statechart has no `rules`.
    pub fn timers(timers: &Timers<'_>, rules: &[Rule], ending: &Ending) -> Vec<Self> {
        let doubt = |(rule, cause): (usize, String)| {
            let rule = rules.get(rule).map(|rule| rule.name.clone());
            let owner = rule.as_ref().map(|rule| format!(" of rule {}", spelled(rule))).unwrap_or_default();
            Self { code: Code::Timers, rule, message: format!("the timers{owner} were not judged: {cause}") }
        };
        timers.unjudged(ending).into_iter().map(doubt).collect()
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{BAD}no success{BAD:#}: {}", self.message)
    }
}
