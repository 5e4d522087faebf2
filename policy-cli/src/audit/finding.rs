//! One violation or open obligation, in words and as JSON.

use std::fmt;

use policy_compiler::text::{quoted, spelled_event};
use serde::Serialize;

use crate::terminal::listed;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Violated,
    Open,
}

/// Its row is the one that broke the rule, or the last of a case that ends owing.
#[derive(Serialize)]
pub(super) struct Finding<'a> {
    pub status: Status,
    pub rule: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<&'a str>,
    pub key: Option<String>,
    pub file: &'a str,
    pub line: u64,
    /// They end with the row's. One has no name if the log has too many that the policy lacks.
    pub last_events: Vec<Option<String>>,
}

impl fmt::Display for Finding<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: line {}: ", self.file, self.line)?;
        if let Some(key) = &self.key {
            write!(f, "{}: ", quoted(key))?;
        }
        if self.last_events.is_empty() {
            return f.write_str("no events");
        }
        f.write_str(&listed(self.last_events.iter().map(|name| name.as_deref().map_or("?".to_owned(), spelled_event))))
    }
}
