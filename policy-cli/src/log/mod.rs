//! A log as `run` and `audit` see it: `policy-log` reads it, and this adds the flags, the answers of guards, the
//! parameters, a progress bar and messages that are safe on a terminal.

mod args;
mod guards;
pub mod params;
mod skipped;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use policy_compiler::Chart;
use policy_compiler::text::{printable, quoted};
use policy_log::{Ending, ErrorKind, Options, Reader, Row};

pub use self::args::LogArgs;
pub use self::guards::{Guards, unanswered_without_row};
use self::params::Params;
pub use self::skipped::Skipped;
use crate::exit::{Failure, Result};
use crate::terminal::counted;

/// A shorter log is done before anyone could read a progress bar.
const LONG_LOG_BYTES: u64 = 4 << 20;

/// The files that the command line names, and how to read them.
pub struct Log<'a> {
    args: &'a LogArgs,
    pub reader: Reader<'a>,
    progress: ProgressBar,
    pub guards: Guards<'a>,
    pub params: Params<'a>,
}

impl<'a> Log<'a> {
    /// Checks the flags, and reads nothing yet.
    pub fn new(args: &'a LogArgs, options: &'a Options, charts: &[&'a Chart]) -> Result<Self> {
        if options.args_column.is_some() && options.arguments.is_empty() {
            return Err(Failure::new("the policy has no event with arguments", "leave out `--args-column`"));
        }
        let reader = Reader::new(options)?;
        let long_length = reader.length().filter(|&length| length >= LONG_LOG_BYTES);
        let progress = long_length.map_or_else(ProgressBar::hidden, progress_bar);
        let guards = Guards::new(&options.guards, &args.guard)?;
        Ok(Self { args, reader, progress, guards, params: Params::new(charts, &args.param)? })
    }

    /// What messages call a row's file.
    pub fn name(&self, file: usize) -> &str {
        self.reader.name(file)
    }

    pub fn has_several_files(&self) -> bool {
        self.args.paths().nth(1).is_some()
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

    /// Suspend it to print while the log is read.
    pub fn progress(&self) -> ProgressBar {
        self.progress.clone()
    }

    /// Puts the row's file and line in front of a cause.
    #[cold]
    pub fn blame(&self, row: &Row<'_>, failure: Failure) -> Failure {
        if row.is_implied() { failure } else { failure.at_line(row.line).at(self.name(row.file)) }
    }

    /// [`Reader::read`], but a log without rows is a failure.
    pub fn read(&self, is_live: bool, mut visit: impl FnMut(&[Row<'_>]) -> Result<()> + Send) -> Result<Ending> {
        let mut has_rows = false;
        let read = self.reader.read(is_live, &|bytes| self.progress.inc(bytes), |rows| {
            has_rows = true;
            visit(rows)
        });
        self.progress.finish_and_clear();
        let ending = read?;
        if has_rows { Ok(ending) } else { Err(self.without_rows(Skipped::of(&ending).as_ref())) }
    }

    /// The failure of a log in which nothing could be checked.
    pub fn without_rows(&self, skipped: Option<&Skipped>) -> Failure {
        let failure = match skipped.and_then(|skipped| Some((skipped.rows, skipped.first.first()?))) {
            Some((rows, first)) => Failure::new(
                format!("skipped {} and found no other, so nothing was checked; first: {first}", counted(rows, "row")),
                "leave out `--skip-bad-rows` to see how to mend it",
            ),
            None if self.args.picks_rows() => Failure::new(
                "no row of the log is picked, so nothing was checked",
                "check the names and values of `--each` and `--where`; letter case counts in a value",
            ),
            None => Failure::new("the log holds no event, so nothing was checked", "give a log that has events"),
        };
        if self.has_several_files() { failure } else { failure.at(self.name(0)) }
    }
}

/// A row's key, unless the log has none.
pub fn shown_key(key: &[u8]) -> Option<String> {
    (!key.is_empty()).then(|| String::from_utf8_lossy(key).into_owned())
}

impl From<policy_log::Error> for Failure {
    #[cold]
    fn from(error: policy_log::Error) -> Self {
        let ErrorKind::UnknownGuard { name, known } = error.kind() else {
            return Self::new(printable(&error.to_string()), printable(error.help()));
        };
        let problem = format!("{}the row answers {}, which is no guard of the policy", error.place(), quoted(name));
        Self::new(problem, guards::no_such_guard(name, known, error.help()))
    }
}

/// It draws on stderr, and only if that is a terminal.
fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {bytes} of {total_bytes}, {eta} left");
    ProgressBar::new(length).with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}
