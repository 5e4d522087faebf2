//! Why a log cannot be read.

use std::fmt::Display;
use std::io;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// The most characters of one cell that a message shows.
const MOST_QUOTED_CHARS: usize = 80;

/// A place, a cause and a fix. `Display` gives the first two.
///
/// They quote the log as it is, so escape them for wherever they are shown.
#[derive(Debug, thiserror::Error)]
#[error("{}{}", .0.place, .0.kind)]
pub struct Error(Box<Placed>);

/// It is boxed, so that the result of each row fits in a register.
#[derive(Debug)]
struct Placed {
    place: String,
    kind: ErrorKind,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file cannot be opened or read.
    #[error("cannot read it: {0}")]
    Io(io::Error),
    /// The log is damaged or ambiguous, or the options do not fit it.
    #[error("{cause}")]
    Invalid {
        /// What is wrong.
        cause: String,
        /// The fix. It spells an option as a flag, such as `--skip-bad-rows`.
        help: String,
    },
    /// A row of JSON answers a guard that is not among the options'.
    #[error("the row answers {}, which is no known guard", quoted(.name))]
    UnknownGuard {
        /// What the row calls it.
        name: String,
        /// The options' guards.
        known: Vec<String>,
    },
    /// Whoever takes the rows wants no more. This only unwinds the parsers, and no caller gets it.
    #[doc(hidden)]
    #[error("the reading was stopped")]
    Stopped,
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Placed { place: String::new(), kind }))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        ErrorKind::Io(error).into()
    }
}

impl Error {
    pub(crate) fn new(cause: impl Display, help: impl Display) -> Self {
        ErrorKind::Invalid { cause: cause.to_string(), help: help.to_string() }.into()
    }

    /// Puts a place, such as a file's name, in front of the cause.
    pub(crate) fn at(mut self, place: impl Display) -> Self {
        self.0.place = format!("{place}: {}", self.0.place);
        self
    }

    pub(crate) fn at_line(self, line: u64) -> Self {
        self.at(format_args!("line {line}"))
    }

    pub(crate) fn with_help(mut self, help: impl Display) -> Self {
        if !self.is_stop() {
            self.0.kind = ErrorKind::Invalid { cause: self.0.kind.to_string(), help: help.to_string() };
        }
        self
    }

    pub(crate) fn is_stop(&self) -> bool {
        matches!(self.0.kind, ErrorKind::Stopped)
    }

    /// What goes in front of the cause, such as `a.csv: line 2: `. It may be empty.
    #[must_use]
    pub fn place(&self) -> &str {
        &self.0.place
    }

    /// The cause.
    #[must_use]
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The fix.
    #[must_use]
    pub fn help(&self) -> &str {
        match self.kind() {
            ErrorKind::Io(_) => "give the path of a file that you may read, or - for stdin",
            ErrorKind::Invalid { help, .. } => help,
            ErrorKind::UnknownGuard { .. } => "take it out of the row",
            ErrorKind::Stopped => "",
        }
    }
}

/// Text of the log inside a message: in single quotes, and cut when long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(MOST_QUOTED_CHARS) {
        Some((end, _)) => format!("'{}...'", &text[..end]),
        None => format!("'{text}'"),
    }
}
