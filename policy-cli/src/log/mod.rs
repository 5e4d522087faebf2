//! Reads a log as a stream of rows. Whatever cannot be read with certainty stops the replay.

mod columns;
mod csv;
mod json_lines;
mod line_ends;
mod lines;

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::exit::{Failure, Result};
use crate::input;
use columns::Columns;
pub use lines::Lines;

const MAX_LINE_BYTES: u64 = 1 << 20;
const BUFFER_BYTES: usize = 64 << 10;

#[derive(Debug, Args)]
#[command(next_help_heading = "Log")]
pub struct LogArgs {
    /// The events [default: stdin, with a prompt on a terminal]
    #[arg(value_name = "LOG", help_heading = None::<&str>)]
    pub path: Option<PathBuf>,
    /// The format of the log [default: by extension, otherwise lines]
    #[arg(long)]
    format: Option<Format>,
    /// What separates CSV cells: one character, or "tab" [default: tab for *.tsv, otherwise a comma]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// The column or field that holds the event [default: event]
    #[arg(long, value_name = "NAME")]
    event_column: Option<String>,
    /// The column or field whose every value has a machine of its own
    #[arg(long, value_name = "NAME")]
    key_column: Option<String>,
    /// The column or field that gives, in a key's first row, the state that it starts in
    #[arg(long, value_name = "NAME")]
    state_column: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    /// One event a line
    Lines,
    /// A header, then one event a row
    Csv,
    /// One JSON object a line
    Jsonl,
}

fn delimiter(text: &str) -> std::result::Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !matches!(byte, b'"' | b'\r' | b'\n') => Ok(byte),
        _ => Err("give one ASCII character other than a quote or a line break, or \"tab\""),
    }
}

/// One event of a log. The cells are bytes, so that only unfamiliar ones need checking as UTF-8.
pub struct Row<'a> {
    pub line: u64,
    pub event: &'a [u8],
    /// Empty without `--key-column`, and only then.
    pub key: &'a [u8],
    /// Empty if the row gives none.
    pub state: &'a [u8],
}

/// How a log is written.
pub enum Layout<'a> {
    Lines,
    Csv { delimiter: u8, columns: Columns<&'a str> },
    JsonLines(Columns<&'a str>),
}

impl LogArgs {
    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("-"))
    }

    /// Refuses a flag that the format has no use for, since the user expects it to have an effect.
    pub fn layout(&self) -> Result<Layout<'_>> {
        let extension = input::extension(self.path());
        let format = self.format.unwrap_or(match extension.as_str() {
            "csv" | "tsv" => Format::Csv,
            "jsonl" | "ndjson" | "json" => Format::Jsonl,
            _ => Format::Lines,
        });
        if self.delimiter.is_some() && format != Format::Csv {
            return Err(Failure::new(
                "`--delimiter` is for CSV, and the log is not read as CSV",
                "pass `--format csv`",
            ));
        }
        let (event, key, state) =
            (self.event_column.as_deref(), self.key_column.as_deref(), self.state_column.as_deref());
        let columns = Columns { event: event.unwrap_or("event"), key, state };
        match format {
            Format::Csv => {
                let delimiter = self.delimiter.unwrap_or(if extension == "tsv" { b'\t' } else { b',' });
                Ok(Layout::Csv { delimiter, columns })
            }
            Format::Jsonl => Ok(Layout::JsonLines(columns)),
            Format::Lines if event.or(key).or(state).is_some() => Err(Failure::new(
                "the log is read as one event a line, so it has no columns to pick",
                "pass `--format csv` or `--format jsonl`",
            )),
            Format::Lines => Ok(Layout::Lines),
        }
    }
}

impl Layout<'_> {
    /// Gives `visit` each row that is not blank.
    pub fn read(&self, reader: impl Read, visit: impl FnMut(&Row<'_>) -> Result<()>) -> Result<()> {
        let reader = line_ends::LineEnds::new(input::decoded(reader));
        match self {
            Self::Lines => lines::read(reader, visit),
            Self::Csv { delimiter, columns } => csv::read(reader, *delimiter, columns, visit),
            Self::JsonLines(columns) => json_lines::read(reader, columns, visit),
        }
    }
}

/// A cell as text. NUL bytes are valid UTF-8, but in a log they mean UTF-16 or a binary file.
pub fn text(cell: &[u8]) -> Result<&str> {
    str::from_utf8(cell).ok().filter(|text| !text.contains('\0')).ok_or_else(|| {
        Failure::new("this is not UTF-8 text", "save the log as UTF-8; in a spreadsheet, choose \"CSV UTF-8\"")
    })
}
