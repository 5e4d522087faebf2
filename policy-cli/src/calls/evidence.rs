//! What a finding about a gate shows, in place of a case's last events.

use std::fmt;

use serde::Serialize;

use super::arguments::BadArgument;
use super::shown::{Keys, Seconds, ShownCall};

#[derive(Default, Serialize)]
pub struct CallEvidence<'a> {
    /// That of the finding's row. No call opens an `eventually`.
    #[serde(flatten)]
    pub call: Option<ShownCall<'a>>,
    pub keys: Keys<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bad_argument: Option<BadArgument<'a>>,
    /// When the log ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_in: Option<Seconds>,
    /// When the log ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overdue_by: Option<Seconds>,
    /// If the call met an obligation that was overdue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_by: Option<Seconds>,
}

impl fmt::Display for CallEvidence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.call {
            Some(call) => write!(f, "{call}{}", self.keys)?,
            None => write!(f, "the case ends{}", self.keys)?,
        }
        self.bad_argument.iter().try_for_each(|bad| write!(f, ": {}", bad.message))?;
        self.due_in.iter().try_for_each(|time| write!(f, ": due in {time}"))?;
        self.overdue_by.iter().try_for_each(|time| write!(f, ": overdue by {time}"))?;
        self.late_by.iter().try_for_each(|time| write!(f, ": late by {time}"))
    }
}
