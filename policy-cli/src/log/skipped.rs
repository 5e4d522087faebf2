//! What `--skip-bad-rows` left out.

use std::fmt;

use policy_compiler::text::printable;
use policy_log::Ending;
use serde::Serialize;

use crate::terminal::counted;

#[derive(Debug, Serialize)]
pub struct Skipped {
    pub rows: u64,
    pub first: Vec<BadRow>,
}

#[derive(Debug, Serialize)]
pub struct BadRow {
    file: String,
    line: u64,
    cause: String,
}

impl Skipped {
    pub fn of(ending: &Ending) -> Option<Self> {
        let skipped = ending.skipped.as_ref()?;
        let shown =
            |row: &policy_log::BadRow| BadRow { file: row.file.clone(), line: row.line, cause: printable(&row.cause) };
        Some(Self { rows: skipped.rows, first: skipped.first.iter().map(shown).collect() })
    }

    /// Its part of a summary.
    pub fn lines(&self) -> Vec<String> {
        let mut lines =
            vec![format!("skipped {}{}", counted(self.rows, "bad row"), if self.rows > 0 { ":" } else { "" })];
        lines.extend(self.first.iter().map(|row| format!("  {row}")));
        let more = self.rows - self.first.len() as u64;
        lines.extend((more > 0).then(|| format!("  and {more} more")));
        lines
    }
}

impl fmt::Display for BadRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: line {}: {}", self.file, self.line, self.cause)
    }
}
