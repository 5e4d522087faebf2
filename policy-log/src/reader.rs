//! A whole log, from its options to its last row.

use std::slice;

use crate::batches::{self, VisitRows};
use crate::columns;
use crate::error::{Error, ErrorKind, Result};
use crate::file::{Format, LogFile};
use crate::options::Options;
use crate::order::{Latest, Order};
use crate::row::{Ending, Row};
use crate::rows::{Rows, Sink};
use crate::time::{self, Time};

/// The files of one log, and how to read them.
#[derive(Debug)]
pub struct Reader<'a> {
    options: &'a Options,
    files: Vec<LogFile<'a>>,
    until: Option<Time>,
}

impl<'a> Reader<'a> {
    /// Checks the options, and reads nothing yet.
    ///
    /// # Errors
    /// If a file is missing, or an option has no use in the files' formats.
    pub fn new(options: &'a Options) -> Result<Self> {
        let files = options.files()?;
        let until = options.until.as_ref().map(|until| time::parse(until.as_bytes(), options.time_format.as_deref()));
        let until = until.transpose().map_err(|error| error.at("`--until`"))?;
        Ok(Self { options, files, until })
    }

    /// The name of the input of this index.
    #[must_use]
    pub fn name(&self, file: usize) -> &str {
        self.files[file].name
    }

    /// The bytes of all inputs, if each is a regular file.
    #[must_use]
    pub fn length(&self) -> Option<u64> {
        self.files.iter().map(|file| file.length).sum()
    }

    /// If an unknown event looks like a line of another format, says so, with the fix.
    #[must_use]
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
    #[must_use]
    pub fn is_stream(&self) -> bool {
        self.options.time_column.is_none() && self.files.iter().any(|file| file.length.is_none())
    }

    /// Gives `visit` every row in order, at most [`ROWS_AT_ONCE`](crate::ROWS_AT_ONCE) at a time, on a second thread.
    /// If `is_live`, each row comes alone, on this thread, as soon as it is read. `progress` is told the bytes of
    /// each read from an input.
    ///
    /// # Errors
    /// That of `visit` or of the log, whichever is earlier in the log.
    pub fn read<E: From<Error> + Send>(
        &self,
        is_live: bool,
        progress: &dyn Fn(u64),
        mut visit: impl FnMut(&[Row<'_>]) -> std::result::Result<(), E> + Send,
    ) -> std::result::Result<Ending, E> {
        let mut failure = None;
        let read = self.read_until_stopped(is_live, progress, &mut |rows| {
            failure = visit(rows).err();
            if failure.is_some() { Err(ErrorKind::Stopped.into()) } else { Ok(()) }
        });
        failure.map_or_else(|| read.map_err(E::from), Err)
    }

    /// This is not generic, so the parsers are compiled in this crate, where all that they call can be inlined.
    fn read_until_stopped(&self, is_live: bool, progress: &dyn Fn(u64), visit: VisitRows<'_>) -> Result<Ending> {
        if is_live {
            return self.parse(progress, |row| visit(slice::from_ref(row)));
        }
        batches::relay(visit, |batches| {
            self.parse(
                progress,
                #[inline(always)]
                |row| batches.push(row),
            )
        })
    }

    fn parse(&self, progress: &dyn Fn(u64), sink: impl FnMut(&Row<'_>) -> Result<()>) -> Result<Ending> {
        let reread = |rows| self.latest_times(rows);
        let order = if self.is_stream() { Order::by_key() } else { Order::lazy(&reread) };
        let mut rows = Rows::new(self.options, &self.files, order, self.until, sink);
        self.read_files(progress, &mut rows)?;
        rows.finish()
    }

    /// Reads the first `count` rows again, for the latest time of each key.
    #[cold]
    fn latest_times(&self, mut count: u64) -> Result<Latest> {
        let stop = |_: &Row<'_>| {
            count -= 1;
            if count == 0 { Err(ErrorKind::Stopped.into()) } else { Ok(()) }
        };
        let mut rows = Rows::new(self.options, &self.files, Order::by_key(), None, stop);
        match self.read_files(&|_| {}, &mut rows) {
            Err(error) if !error.is_stop() => Err(error),
            _ => Ok(rows.into_order().into_latest()),
        }
    }

    fn read_files(&self, progress: &dyn Fn(u64), rows: &mut Rows<'_, impl Sink>) -> Result<()> {
        let mut traces = 0;
        for (index, file) in self.files.iter().enumerate() {
            rows.begin_file(index);
            file.read(progress, &mut traces, rows).map_err(|error| error.at(file.name))?;
        }
        Ok(())
    }
}
