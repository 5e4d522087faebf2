//! What a reader gives: the rows, and what is known once they are all read.

use crate::extras::Extras;

/// How many bad rows are kept, so that memory does not grow with them.
const FIRST_SKIPPED: usize = 20;

/// One event of a log. The cells are bytes, so that only unfamiliar ones need checking as UTF-8, with
/// [`text`](crate::text).
#[derive(Clone, Copy, Debug, Default)]
pub struct Row<'a> {
    /// The index of its input.
    pub file: usize,
    /// Counts from 1. A row that is in no file has 0.
    pub line: u64,
    /// Several columns are joined with `+`.
    pub event: &'a [u8],
    /// Empty if the log has no keys, and only then.
    pub key: &'a [u8],
    /// Empty if the row gives none.
    pub state: &'a [u8],
    /// The row's answer, if it has one, to each of the options' guards.
    pub guards: &'a [Option<bool>],
    /// In nanoseconds, if a time column is picked and its unit is known.
    pub time: Option<&'a i128>,
    /// Its parameters, arguments and facts, if it has any that the options ask for.
    pub extras: Option<&'a Extras>,
}

impl<'a> Row<'a> {
    /// An event of this row's key that is in no file, but follows from earlier ones or from the passing of time.
    #[must_use]
    pub fn implied(&self, event: &'a str, time: Option<&'a i128>) -> Self {
        Self { line: 0, event: event.as_bytes(), state: &[], guards: &[], time, extras: None, ..*self }
    }

    /// A key at a time, with no event.
    #[must_use]
    pub fn moment(key: &'a [u8], time: Option<&'a i128>) -> Self {
        Self { key, time, ..Self::default() }
    }

    /// Whether it is in no file.
    #[must_use]
    pub fn is_implied(&self) -> bool {
        self.line == 0
    }
}

/// What is known of a log once its rows are read.
#[derive(Debug, Default)]
pub struct Ending {
    /// If bad rows were to be skipped.
    pub skipped: Option<Skipped>,
    /// When it ends, if its rows have a [`Row::time`].
    pub time: Option<i128>,
    /// Whether it has a column of times, picked or not.
    pub has_times: bool,
    /// The cases that have no row.
    pub empty_cases: Vec<EmptyCase>,
}

/// A trace of XES that has no event.
#[derive(Debug)]
pub struct EmptyCase {
    /// The index of its input.
    pub file: usize,
    /// Where it begins.
    pub line: u64,
    /// The key that its rows would have.
    pub key: Vec<u8>,
}

/// The bad rows that were left out.
#[derive(Debug, Default)]
pub struct Skipped {
    /// How many there were.
    pub rows: u64,
    /// The first 20.
    pub first: Vec<BadRow>,
}

/// A row that cannot be read.
#[derive(Debug)]
pub struct BadRow {
    /// The name of its input.
    pub file: String,
    /// Where it begins.
    pub line: u64,
    /// What is wrong with it. This quotes the log as it is.
    pub cause: String,
}

impl Skipped {
    pub(crate) fn add(&mut self, file: &str, line: u64, cause: String) {
        self.rows += 1;
        if self.first.len() < FIRST_SKIPPED {
            self.first.push(BadRow { file: file.to_owned(), line, cause });
        }
    }
}
