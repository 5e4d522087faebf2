//! One file of a log, and how it is to be read.

use std::path::Path;

use crate::columns::Columns;

/// How a file of a log is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One event a line.
    Lines,
    /// A header, then one event a row.
    Csv,
    /// One JSON object a line, or an array of objects.
    Jsonl,
    /// The XML of process mining, with a key for each trace.
    Xes,
}

#[derive(Debug)]
pub(crate) struct LogFile<'a> {
    /// `None` is stdin.
    pub path: Option<&'a Path>,
    pub name: &'a str,
    /// Only a regular file has one.
    pub length: Option<u64>,
    pub format: Format,
    /// What may separate CSV cells, the likeliest first. There is just one if the user named it.
    pub delimiters: Vec<u8>,
    /// Whether a quoted cell is text even if its lines look like rows.
    pub trusts_quotes: bool,
    pub columns: Columns<'a>,
}
