//! Reads logs as one stream of rows. Whatever cannot be read with certainty stops the replay.
//!
//! A file's bytes go through `file` to the reader of its format, which finds the `columns` and hands their cells to
//! `rows`. With a time column the rows then wait in `timeline`, and without one `order` watches the times that
//! no flag picks. `batches` takes the rows to the caller's thread.

mod args;
mod batches;
mod bytes;
mod columns;
mod csv;
mod damage;
mod file;
mod guards;
mod header;
mod json;
mod json_array;
mod lifecycle;
mod line_ends;
mod lines;
mod order;
mod quotes;
mod records;
mod rewind;
mod rows;
mod skipped;
#[cfg(test)]
mod tests;
mod time;
mod timeline;
mod xes;
mod xml_text;

use std::slice;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::exit::{Failure, Result};
use crate::terminal::counted;
pub use args::LogArgs;
pub use batches::ROWS_AT_ONCE;
pub use damage::text;
use file::{Format, LogFile};
pub use guards::Guards;
pub use lines::Lines;
use order::Order;
use rows::Rows;
pub use skipped::Skipped;
use time::Time;
pub use xml_text::xml_text;

const MAX_LINE_BYTES: u64 = 1 << 20;
const BUFFER_BYTES: usize = 64 << 10;
/// A shorter log is done before anyone could read a progress bar.
const LONG_LOG_BYTES: u64 = 4 << 20;

/// One event of a log. The cells are bytes, so that only unfamiliar ones need checking as UTF-8, with [`text`].
pub struct Row<'a> {
    /// Counts from 0, and [`Log::name`] names it.
    pub file: usize,
    pub line: u64,
    pub event: &'a [u8],
    /// Empty if the log has no keys, and only then.
    pub key: &'a [u8],
    /// Empty if the row gives none.
    pub state: &'a [u8],
    /// The row's answer, if it has one, to each guard that [`Log::new`] was given.
    pub guards: &'a [Option<bool>],
    /// In nanoseconds, if a time column is picked and its unit is known.
    pub time: Option<&'a i128>,
}

impl<'a> Row<'a> {
    /// The row of a timer that the log's clock fires for this row's key. It has no line, and answers no guard.
    pub fn fired(&self, event: &'a str, time: &'a i128) -> Self {
        Self { line: 0, event: event.as_bytes(), state: &[], guards: &[], time: Some(time), ..*self }
    }

    /// A key's place at a time, with no event.
    pub fn moment(key: &'a [u8], time: Option<&'a i128>) -> Self {
        Self { file: 0, line: 0, event: &[], key, state: &[], guards: &[], time }
    }

    pub fn is_fired(&self) -> bool {
        self.line == 0
    }
}

/// What is known of a log once its rows are read.
#[derive(Default)]
pub struct Ending {
    /// Under `--skip-bad-rows`.
    pub skipped: Option<Skipped>,
    /// When it ends, if its rows have a [`Row::time`].
    pub time: Option<i128>,
    /// Whether it has a column of times, picked or not.
    pub has_times: bool,
    pub empty_cases: Vec<EmptyCase>,
}

/// A trace of XES that has no event.
pub struct EmptyCase {
    pub file: usize,
    pub line: u64,
    pub key: Vec<u8>,
}

/// The files that the command line names, and how to read them.
pub struct Log<'a> {
    args: &'a LogArgs,
    files: Vec<LogFile<'a>>,
    progress: ProgressBar,
    until: Option<Time>,
    pub guards: Guards<'a>,
}

impl<'a> Log<'a> {
    /// Checks the flags, and reads nothing yet.
    pub fn new(args: &'a LogArgs, guards: &[&'a str]) -> Result<Self> {
        let files = args.files(guards)?;
        let length = files.iter().map(|file| file.length).sum::<Option<u64>>();
        let progress = length.filter(|&length| length >= LONG_LOG_BYTES).map_or_else(ProgressBar::hidden, progress_bar);
        let until = args.until.as_ref().map(|until| time::parse(until.as_bytes(), args.time_format.as_deref()));
        let until = until.transpose().map_err(|failure| failure.at("`--until`"))?;
        Ok(Self { args, files, progress, until, guards: Guards::new(guards, &args.guard)? })
    }

    /// What messages call a row's file.
    pub fn name(&self, file: usize) -> &str {
        &self.files[file].name
    }

    pub fn has_several_files(&self) -> bool {
        self.files.len() > 1
    }

    pub fn has_time_column(&self) -> bool {
        self.args.time_column.is_some()
    }

    /// Whether the user says that keys which differ only in letter case are meant to.
    pub fn has_exact_keys(&self) -> bool {
        self.args.exact_keys
    }

    /// Whether the user says that the log has a row for each timer that fired.
    pub fn records_timers(&self) -> bool {
        self.args.recorded_timers
    }

    /// If an event that the policy lacks looks like a line of another format, says so, with the fix.
    pub fn misreading(&self, event: &str) -> Option<String> {
        let (name, format) = match event.chars().next()? {
            _ if self.files.iter().all(|file| file.format != Format::Lines) => return None,
            '{' | '[' if event.len() == 1 || event.contains('"') => ("JSON", "json"),
            '<' => ("XES", "xes"),
            _ if event.contains([',', ';', '\t']) || columns::is_same(event, "event") => ("CSV", "csv"),
            _ => return None,
        };
        Some(format!("the log looks like {name}, but it was read as one event a line; pass `--format {format}`"))
    }

    /// Whether rows come as a pipe gives them, which may stay silent for hours.
    pub fn is_stream(&self) -> bool {
        self.args.time_column.is_none() && self.files.iter().any(|file| file.length.is_none())
    }

    /// Suspend it to print while the log is read.
    pub fn progress(&self) -> ProgressBar {
        self.progress.clone()
    }

    /// Puts the row's file and line in front of a cause.
    #[cold]
    pub fn blame(&self, row: &Row<'_>, failure: Failure) -> Failure {
        if row.is_fired() { failure } else { failure.at_line(row.line).at(self.name(row.file)) }
    }

    /// Gives `visit` every row in order, at most [`ROWS_AT_ONCE`] at a time, and passes on its failure as it is.
    /// If `is_live`, no row waits for the next. A log without rows is a failure.
    pub fn read(&self, is_live: bool, mut visit: impl FnMut(&[Row<'_>]) -> Result<()> + Send) -> Result<Ending> {
        let mut has_rows = false;
        let mut visit = |rows: &[Row<'_>]| {
            has_rows = true;
            visit(rows)
        };
        let read = if is_live {
            let mut visited = Ok(());
            let parsed = self.parse(|row| {
                visited = visit(slice::from_ref(row));
                if visited.is_ok() { Ok(()) } else { Err(Failure::ClosedPipe) }
            });
            visited.and(parsed)
        } else {
            batches::relay(
                |batches| {
                    self.parse(
                        #[inline(always)]
                        |row| batches.push(row),
                    )
                },
                visit,
            )
        };
        self.progress.finish_and_clear();
        let ending = read?;
        if has_rows { Ok(ending) } else { Err(self.without_rows(ending.skipped.as_ref())) }
    }

    fn parse(&self, visit: impl FnMut(&Row<'_>) -> Result<()>) -> Result<Ending> {
        let reread = |rows| self.order_after(rows);
        let order = if self.is_stream() { Order::by_key() } else { Order::lazy(&reread) };
        let mut rows = Rows::new(self.args, &self.files, order, self.until, visit);
        self.read_files(&self.progress, &mut rows)?;
        rows.finish()
    }

    /// Reads the first rows again, for the latest time of each key.
    #[cold]
    fn order_after(&self, mut count: u64) -> Result<order::Latest> {
        let stop = |_: &Row<'_>| {
            count -= 1;
            if count == 0 { Err(Failure::ClosedPipe) } else { Ok(()) }
        };
        let mut rows = Rows::new(self.args, &self.files, Order::by_key(), None, stop);
        match self.read_files(&ProgressBar::hidden(), &mut rows) {
            Ok(()) | Err(Failure::ClosedPipe) => Ok(rows.into_order().into_latest()),
            Err(failure) => Err(failure),
        }
    }

    fn read_files(&self, progress: &ProgressBar, rows: &mut Rows<'_, impl rows::Visit>) -> Result<()> {
        let mut traces = 0;
        for (index, file) in self.files.iter().enumerate() {
            rows.begin_file(index);
            file.read(progress, &mut traces, rows)?;
        }
        Ok(())
    }

    /// The failure of a log in which nothing could be checked.
    pub fn without_rows(&self, skipped: Option<&Skipped>) -> Failure {
        let failure = match skipped.and_then(|skipped| Some((skipped.rows, skipped.first.first()?))) {
            Some((rows, first)) => Failure::new(
                format!("skipped {} and found no other, so nothing was checked; first: {first}", counted(rows, "row")),
                "leave out `--skip-bad-rows` to see how to mend it",
            ),
            None => Failure::new("the log holds no event, so nothing was checked", "give a log that has events"),
        };
        if self.has_several_files() { failure } else { failure.at(self.name(0)) }
    }
}

/// It draws on stderr, and only if that is a terminal.
fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}
