//! How the command ends.

use std::fmt::Display;
use std::io;

use policy_compiler::{Diagnostic, Source};

pub type Result<T> = std::result::Result<T, Failure>;

/// The exit code. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Yes = 0,
    No = 1,
    CouldNotRun = 2,
}

impl Exit {
    pub fn yes_if(answer: bool) -> Self {
        if answer { Self::Yes } else { Self::No }
    }
}

/// Why a command stopped early.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// The compiler rejected a file. These are its reports.
    #[error("{}", .0.join("\n"))]
    Rejected(Vec<String>),
    /// The place and the cause, then the fix.
    #[error("{problem}\nhelp: {help}")]
    CouldNotRun { problem: String, help: String },
    /// Nobody reads the output any more, and the answer is not known yet.
    #[error("the output was closed")]
    ClosedPipe,
}

impl Failure {
    pub fn new(problem: impl Display, help: impl Display) -> Self {
        Self::CouldNotRun { problem: problem.to_string(), help: help.to_string() }
    }

    pub fn rejected<'a>(source: &Source, errors: impl IntoIterator<Item = &'a Diagnostic>) -> Self {
        Self::Rejected(errors.into_iter().map(|error| error.render(source)).collect())
    }

    pub fn unreadable(error: &io::Error) -> Self {
        Self::new(format!("cannot read it: {error}"), "give the path of a file that you may read, or - for stdin")
    }

    pub fn unwritable(error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Self::ClosedPipe;
        }
        Self::new(format!("cannot write the output: {error}"), "send it to a file or device that has room for it")
    }

    /// Puts a place, such as a file's name, in front of the cause.
    pub fn at(self, place: impl Display) -> Self {
        match self {
            Self::CouldNotRun { problem, help } => Self::CouldNotRun { problem: format!("{place}: {problem}"), help },
            other => other,
        }
    }

    pub fn at_line(self, line: u64) -> Self {
        self.at(format_args!("line {line}"))
    }
}
