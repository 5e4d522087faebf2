//! What the replay of a gate came to.

use std::collections::BTreeMap;

use policy_compiler::text::{printable, spelled};
use serde::Serialize;

use super::decision::Decision;
use crate::args::RunArgs;
use crate::doubt::Doubt;
use crate::exit::Result;
use crate::finding::{Finding, Status};
use crate::json;
use crate::log::Skipped;
use crate::run::summary::{first_refusals, headline, refusals_by_rule};
use crate::terminal::{self, BAD, DOUBTFUL, counted};

/// How many obligations of each status the words name.
const FIRST_OBLIGATIONS: usize = 10;

#[derive(Default, Serialize)]
pub(super) struct Summary<'a> {
    pub events: u64,
    pub keys: u64,
    pub handled: u64,
    pub refused: u64,
    pub unknown: u64,
    pub refused_by: BTreeMap<&'a str, u64>,
    pub first_refusals: Vec<Decision<'a>>,
    pub obligations: Vec<Finding<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Skipped>,
}

impl Summary<'_> {
    /// An obligation that is only open may still be met.
    pub(super) fn passes(&self) -> bool {
        self.handled == self.events
            && self.doubts.is_empty()
            && self.obligations.iter().all(|owed| owed.status != Status::Overdue)
    }

    pub(super) fn print(&self, args: &RunArgs) -> Result<()> {
        if args.json {
            return json::print(&BTreeMap::from([("summary", self)]));
        }
        let mut lines = if args.quiet { Vec::new() } else { vec![String::new()] };
        lines.push(headline(self.events, self.keys, [self.handled, self.refused, self.unknown]));
        lines.extend(self.skipped.iter().flat_map(Skipped::lines));
        lines.extend(refusals_by_rule(&self.refused_by));
        lines.extend(first_refusals(&self.first_refusals));
        for (status, style, word) in [(Status::Overdue, BAD, "overdue"), (Status::Open, DOUBTFUL, "open")] {
            let owed: Vec<&Finding<'_>> = self.obligations.iter().filter(|owed| owed.status == status).collect();
            if !owed.is_empty() {
                lines.push(format!("{} {style}{word}{style:#}:", counted(owed.len() as u64, "obligation")));
            }
            lines.extend(owed.iter().take(FIRST_OBLIGATIONS).map(|owed| {
                let message = owed.message.map(|message| format!(" ({})", printable(message)));
                format!("  rule {}{}: {owed}", spelled(owed.rule), message.unwrap_or_default())
            }));
            lines.extend(
                (owed.len() > FIRST_OBLIGATIONS).then(|| format!("  and {} more", owed.len() - FIRST_OBLIGATIONS)),
            );
        }
        lines.extend(self.doubts.iter().map(Doubt::to_string));
        terminal::print(&lines)
    }
}
