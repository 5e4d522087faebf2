//! The flags that say how logs are written. Comments on items here are the text of `--help`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::columns::{Column, Columns, Role};
use super::file::{Format, LogFile};
use super::{guards, time, xes};
use crate::exit::{Failure, Result};
use crate::input;

#[derive(Debug, Args)]
#[command(next_help_heading = "Log")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct LogArgs {
    /// The events, in one file or several in a row, gzipped or not [default: stdin]
    #[arg(value_name = "LOG", help_heading = None::<&str>)]
    paths: Vec<PathBuf>,
    /// The format of the log [default: by extension, otherwise lines]
    #[arg(long)]
    format: Option<Format>,
    /// What separates CSV cells: one character, or "tab" [default: a comma, semicolon or tab, as in the header]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// The column or field that holds the event; several are joined with + [default: event, or concept:name in XES]
    #[arg(long, value_name = "NAME")]
    event_column: Vec<String>,
    /// The column or field whose every value has a machine of its own; several are joined with +
    #[arg(long, value_name = "NAME")]
    key_column: Vec<String>,
    /// Keys that differ only in letter case are different keys
    #[arg(long)]
    pub(super) exact_keys: bool,
    /// The column or field that gives, in a key's first row, the state that it starts in
    #[arg(long, value_name = "NAME")]
    state_column: Option<String>,
    /// Order the rows and fire timers by this column or field: RFC 3339 times or epoch numbers
    #[arg(long, value_name = "NAME")]
    pub(super) time_column: Option<String>,
    /// How other times are written, such as '%d/%m/%Y %H:%M:%S'
    #[arg(long, value_name = "FORMAT", requires = "time_column", value_parser = time::format)]
    pub(super) time_format: Option<String>,
    /// When the log ends, written like its times; timers fire up to then [default: its latest time]
    #[arg(long, value_name = "TIME", requires = "time_column", conflicts_with = "recorded_timers")]
    pub(super) until: Option<String>,
    /// The log has a row for each timer that fired, so fire none by its clock
    #[arg(long)]
    pub(super) recorded_timers: bool,
    /// Take the rows in the order of the log, even if its times run backwards; with --time-column, those of equal time
    #[arg(long)]
    pub(super) file_order: bool,
    /// What a guard answers where a row does not say (may repeat)
    #[arg(long, value_name = "NAME=BOOL", value_parser = guards::answer)]
    pub(super) guard: Vec<(String, bool)>,
    /// Go on after a row that cannot be read, and report it in the summary
    #[arg(long)]
    pub(super) skip_bad_rows: bool,
    /// Take a quoted CSV cell as text even if its lines look like rows
    #[arg(long)]
    pub(super) trust_quotes: bool,
}

fn delimiter(text: &str) -> std::result::Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !matches!(byte, b'"' | b'\r' | b'\n') => Ok(byte),
        _ => Err("give one ASCII character other than a quote or a line break, or \"tab\""),
    }
}

impl LogArgs {
    /// At least one, for the default is stdin.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path).chain(self.paths.is_empty().then(|| Path::new("-")))
    }

    /// Whether someone at a terminal could type this log.
    pub fn may_be_typed(&self) -> bool {
        self.paths.is_empty() && self.format.is_none_or(|format| format == Format::Lines)
    }

    /// Refuses a flag that the formats have no use for, since the user expects it to have an effect.
    pub(super) fn files<'a>(&'a self, guards: &[&'a str]) -> Result<Vec<LogFile<'a>>> {
        let files = self.paths().map(|path| self.file(path, guards)).collect::<Result<Vec<_>>>()?;
        if self.delimiter.is_some() && files.iter().all(|file| file.format != Format::Csv) {
            return Err(Failure::new(
                "`--delimiter` is for CSV, and the log is not read as CSV",
                "pass `--format csv`",
            ));
        }
        if let Some(file) = files.iter().find(|file| file.format == Format::Lines && self.picks_columns()) {
            let failure = Failure::new(
                "the log is read as one event a line, so it has no columns to pick",
                "pass `--format csv` or `--format jsonl`",
            );
            return Err(if files.len() > 1 { failure.at(&file.name) } else { failure });
        }
        Ok(files)
    }

    fn file<'a>(&'a self, path: &'a Path, guards: &[&'a str]) -> Result<LogFile<'a>> {
        let extension = self.extension(path);
        let format = self.format.unwrap_or(match extension.as_str() {
            "csv" | "tsv" => Format::Csv,
            "jsonl" | "ndjson" | "json" => Format::Jsonl,
            "xes" => Format::Xes,
            _ => Format::Lines,
        });
        let usual = if extension == "tsv" { b"\t,;" } else { b",;\t" };
        // A missing file is told now, and not after the hour that the files before it take.
        let metadata = (!input::is_stdin(path)).then(|| path.metadata()).transpose();
        let metadata = metadata.map_err(|error| input::unreadable(path, &error))?;
        Ok(LogFile {
            path,
            name: input::name(path),
            length: metadata.filter(std::fs::Metadata::is_file).map(|file| file.len()),
            format,
            delimiters: self.delimiter.map_or_else(|| usual.to_vec(), |delimiter| vec![delimiter]),
            trusts_quotes: self.trust_quotes,
            columns: self.columns(format, guards),
        })
    }

    /// The extension that tells the format: `csv` for `a.csv.gz`, and for the rotated `a.csv.2`.
    fn extension(&self, path: &Path) -> String {
        let stem = |path: &Path| PathBuf::from(path.file_stem().unwrap_or_default());
        let is_packed = input::extension(path) == "gz";
        let path = if is_packed { stem(path) } else { path.to_owned() };
        let extension = input::extension(&path);
        // On its own `a.csv.2` is a list of events, as is any file with an unknown extension.
        let may_be_rotated = is_packed || self.paths.len() > 1 || self.picks_columns();
        if may_be_rotated && extension.parse::<u32>().is_ok() { input::extension(&stem(&path)) } else { extension }
    }

    fn picks_columns(&self) -> bool {
        self.picked().next().is_some()
    }

    fn picked(&self) -> impl Iterator<Item = Column<'_>> {
        let roles = [
            (Role::Event, self.event_column.as_slice()),
            (Role::Key, self.key_column.as_slice()),
            (Role::State, self.state_column.as_slice()),
            (Role::Time, self.time_column.as_slice()),
        ];
        roles.into_iter().flat_map(|(role, names)| names.iter().map(move |name| Column { name, role }))
    }

    fn columns<'a>(&'a self, format: Format, guards: &[&'a str]) -> Columns<'a> {
        let (event, noun) = match format {
            Format::Lines | Format::Csv => ("event", "column"),
            Format::Jsonl => ("event", "field"),
            Format::Xes => (xes::NAME, "attribute"),
        };
        let default = self.event_column.is_empty().then_some(Column { name: event, role: Role::Event });
        let guards = guards.iter().map(|&name| Column { name, role: Role::Guard });
        Columns { list: default.into_iter().chain(self.picked()).chain(guards).collect(), noun }
    }
}
