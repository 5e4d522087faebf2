//! One violation or obligation, in words and as JSON.

use std::fmt;

use policy_compiler::text::{quoted, spelled_event};
use serde::Serialize;

use crate::calls::CallEvidence;
use crate::terminal::listed;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Violated,
    Open,
    Overdue,
}

/// Its row is the one that broke the rule, or the last of a case that ends owing. In a gate, that of an obligation
/// is the one that opened it, or met it late.
#[derive(Serialize)]
pub struct Finding<'a> {
    pub status: Status,
    pub rule: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<&'a str>,
    pub key: Option<String>,
    pub file: &'a str,
    pub line: u64,
    #[serde(flatten)]
    pub evidence: Evidence<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Evidence<'a> {
    Events {
        /// They end with the row's. One has no name if the log has too many that the policy lacks.
        last_events: Vec<Option<String>>,
    },
    /// In a gate the last events are mostly about other keys.
    Call(Box<CallEvidence<'a>>),
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: line {}: ", self.file, self.line)?;
        if let Some(key) = &self.key {
            write!(f, "{}: ", quoted(key))?;
        }
        let name = |name: &Option<String>| name.as_deref().map_or("?".to_owned(), spelled_event);
        match &self.evidence {
            Evidence::Events { last_events } if last_events.is_empty() => f.write_str("no events"),
            Evidence::Events { last_events } => f.write_str(&listed(last_events.iter().map(name))),
            Evidence::Call(evidence) => evidence.fmt(f),
        }
    }
}
