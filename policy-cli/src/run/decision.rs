//! One row's decision, in words and as JSON.

use std::fmt;

use policy_compiler::Beginning;
use policy_compiler::text::{printable, quoted, spelled, spelled_event};
use policy_log::Row;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::stepper::{Detail, Moved, Name, Outcome, Refusal, StateChange};
use crate::contracts::Ruling;
use crate::json;
use crate::log::{Log, shown_key};
use crate::terminal::{BAD, GOOD, listed};

/// Keys that the runtime's serialized `Decision` also has mean the same here.
#[derive(Serialize)]
pub(super) struct Decision<'a> {
    /// Only if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    /// A timer or an offer that no row records has none.
    line: Option<u64>,
    #[serde(skip)]
    pub is_offer: bool,
    key: Option<String>,
    pub event: String,
    status: Status,
    verdict: &'static str,
    action: Option<&'a str>,
    #[serde(flatten)]
    change: StateChange<'a>,
    #[serde(flatten)]
    detail: Option<Detail<'a>>,
    #[serde(flatten)]
    refusal: Option<Unhandled<'a>>,
    #[serde(flatten)]
    ruling: Option<Ruling<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Handled,
    Refused,
    UnknownEvent,
    Blocked,
}

#[derive(Serialize)]
struct Unhandled<'a> {
    #[serde(flatten)]
    refusal: Refusal<'a>,
    suggestion: Option<&'a str>,
}

/// What comes before the first decision, or before each key's if keys can start in several ways.
pub(super) struct Start<'a> {
    key: Option<String>,
    beginning: Beginning,
    detail: Detail<'a>,
}

impl<'a> Start<'a> {
    pub(super) fn fixed(detail: Detail<'a>) -> Self {
        Self { key: None, beginning: Beginning::default(), detail }
    }

    pub(super) fn picked(row: &Row<'_>, (beginning, detail): (Beginning, Detail<'a>)) -> Self {
        Self { key: shown_key(row.key), beginning, detail }
    }
}

impl<'a> Decision<'a> {
    pub(super) fn new(
        log: &'a Log<'a>,
        row: &Row<'_>,
        Outcome { change, action, detail, refusal }: Outcome<'a>,
        is_known: bool,
        suggestion: Option<&'a str>,
    ) -> Self {
        Self {
            file: (log.has_several_files() && !row.is_implied()).then(|| log.name(row.file)),
            line: (!row.is_implied()).then_some(row.line),
            is_offer: false,
            key: shown_key(row.key),
            event: String::from_utf8_lossy(row.event).into_owned(),
            status: match refusal {
                None => Status::Handled,
                Some(_) if is_known => Status::Refused,
                Some(_) => Status::UnknownEvent,
            },
            verdict: if action.is_some() { "act" } else { "abstain" },
            action,
            change,
            detail,
            refusal: refusal.map(|refusal| Unhandled { refusal, suggestion }),
            ruling: None,
        }
    }

    pub(super) fn with_ruling(self, ruling: Option<Ruling<'a>>) -> Self {
        let status = if ruling.as_ref().is_some_and(Ruling::blocks) { Status::Blocked } else { self.status };
        Self { status, ruling, ..self }
    }

    fn remarks(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ruling.iter().flat_map(Ruling::remarks).try_for_each(|remark| write!(f, "; {remark}"))
    }
}

impl fmt::Display for Decision<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file {
            write!(f, "{file}: ")?;
        }
        match self.line {
            Some(line) => write!(f, "line {line}: ")?,
            None if self.is_offer => f.write_str("offer: ")?,
            None => f.write_str("timer: ")?,
        }
        if let Some(key) = &self.key {
            write!(f, "{}: ", quoted(key))?;
        }
        f.write_str(&spelled_event(&self.event))?;
        if let Some(Detail { guards: Some(guards), .. }) = &self.detail
            && !guards.is_empty()
        {
            write!(f, "({})", listed(guards.iter().map(|(guard, answer)| format!("{} = {answer}", spelled(guard)))))?;
        }
        let Some(Unhandled { refusal: Refusal { allowed, rules, messages, reason, guard }, suggestion }) =
            &self.refusal
        else {
            write!(f, ": {}", self.change)?;
            proposal(f, self.detail.as_ref().map_or(self.action.as_slice(), |detail| &detail.actions))?;
            return self.remarks(f);
        };
        let status = match self.status {
            Status::UnknownEvent => "unknown event",
            Status::Blocked => "blocked",
            Status::Handled | Status::Refused => "refused",
        };
        write!(f, ": {BAD}{status}{BAD:#}")?;
        if let StateChange::Whole { before, .. } = self.change {
            write!(f, " in {before}")?;
        }
        if !rules.is_empty() {
            let told = |rule: &&str| match messages.get(rule) {
                Some(message) => format!("{} ({})", spelled(rule), printable(message)),
                None => spelled(rule),
            };
            write!(f, " by rule{} {}", if rules.len() == 1 { "" } else { "s" }, listed(rules.iter().map(told)))?;
        }
        if let Some(guard) = guard {
            write!(f, " by guard {}", spelled(guard))?;
        }
        if let Some(reason) = reason {
            write!(f, " (reason: {})", spelled(reason))?;
        }
        if let Some(meant) = suggestion {
            write!(f, " (did you mean {}?)", spelled_event(meant))?;
        }
        match self.change {
            _ if self.status == Status::Blocked => self.remarks(f),
            StateChange::Whole { .. } => write!(f, "; allowed: {}", listed(allowed.iter().copied().map(spelled_event))),
            StateChange::ByRule { .. } if self.status == Status::Refused && rules.is_empty() => {
                f.write_str(", for no rule receives it")
            }
            // A system allows most of its events at any time.
            StateChange::ByRule { .. } => Ok(()),
        }
    }
}

impl fmt::Display for StateChange<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let one = |Moved { rule, before, after }: &Moved<'_>| format!("{} {before} -> {after}", spelled(rule));
        match self {
            Self::Whole { before, after } => write!(f, "{before} -> {after}"),
            Self::ByRule { moved } if moved.is_empty() => f.write_str("handled"),
            Self::ByRule { moved } => f.write_str(&listed(moved.iter().map(one))),
        }
    }
}

impl fmt::Display for Start<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, beginning, detail } = self;
        if let Some(key) = key {
            write!(f, "{}: ", quoted(key))?;
        }
        if beginning.is_empty() { f.write_str("start") } else { beginning.fmt(f) }?;
        if !detail.active.is_empty() {
            write!(f, ": {}", detail.active.iter().copied().map(spelled).collect::<Vec<String>>().join("+"))?;
        }
        proposal(f, &detail.actions)
    }
}

impl Serialize for Start<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { key, beginning, detail } = self;
        if beginning.is_empty() {
            return serializer.collect_map([("start", detail)]);
        }
        let mut start = json!(detail);
        start["key"] = key.as_deref().into();
        start["params"] = json::params(&beginning.params);
        start["guards"] = beginning.answers.iter().cloned().collect();
        serializer.collect_map([("start", start)])
    }
}

fn proposal(f: &mut fmt::Formatter<'_>, actions: &[&str]) -> fmt::Result {
    actions.iter().enumerate().try_for_each(|(at, action)| {
        write!(f, ", {}{GOOD}{}{GOOD:#}", if at == 0 { "proposes " } else { "" }, spelled(action))
    })
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Written(name) => spelled(name),
            Self::Composed(name) => printable(name),
        })
    }
}

impl Serialize for Name<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self::Written(name) | Self::Composed(name)) = self;
        serializer.serialize_str(name)
    }
}
