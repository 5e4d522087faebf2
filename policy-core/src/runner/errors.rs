//! Why a runner did not do what it was asked.

use core::fmt::{self, Debug, Display};

use crate::Symbol;
use crate::symbol::Quoted;

/// The error of a runner. The generated `RunError` is an alias of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error<Refusal, Action, Failure> {
    /// The policy or a contract refuses the event, or a contract blocks a timer that is due before it. That
    /// step has changed nothing.
    Refused(Refusal),
    /// The machine has moved, and an action of the step has failed. The runner keeps the rest.
    Failed {
        /// The action that failed.
        action: Action,
        /// What its method returned.
        error: Failure,
    },
    /// An earlier step is unfinished at this action, so the event was not taken.
    Unfinished(Action),
    /// The step that is unfinished at this action had a payload, and this is not its event's.
    WrongInput(Action),
    /// An earlier step is unfinished where a method that is no action panicked, so nothing was done.
    Panicked,
    /// An action has failed in the step of a timer that was due, so the event was not taken. The runner keeps
    /// the rest of that step.
    TimerFailed {
        /// The action that failed.
        action: Action,
        /// What its method returned.
        error: Failure,
    },
    /// A timer has fired 255 times and is due again, so the event was not taken.
    TimerDue,
}

impl<Refusal, Action, Failure> Error<Refusal, Action, Failure> {
    /// The refusal, if that is what this is.
    pub const fn refusal(&self) -> Option<&Refusal> {
        if let Self::Refused(refusal) = self { Some(refusal) } else { None }
    }
}

impl<Refusal: Display, Action: Symbol, Failure: Display> Display for Error<Refusal, Action, Failure> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refusal) => refusal.fmt(f),
            Self::Failed { action, error } => write!(f, "action {} failed: {error}", Quoted(action.name())),
            Self::Unfinished(action) => {
                write!(f, "a step is unfinished at action {}: resume or abandon it", Quoted(action.name()))
            }
            Self::WrongInput(action) => {
                write!(f, "the step that is unfinished at action {} needs its own input again", Quoted(action.name()))
            }
            Self::Panicked => f.write_str("a step is unfinished since a method panicked: resume it with its input"),
            Self::TimerFailed { action, error } => {
                write!(f, "action {} of a timer that was due failed before the event: {error}", Quoted(action.name()))
            }
            Self::TimerDue => f.write_str("a timer is due again each time that it fires, so the event was not taken"),
        }
    }
}

impl<Refusal: Debug + Display, Action: Symbol, Failure: Debug + Display> core::error::Error
    for Error<Refusal, Action, Failure>
{
}

/// An action of the start has failed.
#[non_exhaustive]
pub struct StartError<Runner, Error> {
    /// The runner, whose start is unfinished.
    pub runner: Runner,
    /// Which action, and why.
    pub error: Error,
}

impl<Runner, Error: Debug> Debug for StartError<Runner, Error> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StartError").field("error", &self.error).finish_non_exhaustive()
    }
}

impl<Runner, Error: Display> Display for StartError<Runner, Error> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error.fmt(f)
    }
}

impl<Runner, Error: Debug + Display> core::error::Error for StartError<Runner, Error> {}

/// A contract blocks an action of the start, so no action has run.
#[non_exhaustive]
pub struct NotStarted<Handlers, Blocked> {
    /// The handlers, to try again with.
    pub handlers: Handlers,
    /// Which action, and why.
    pub blocked: Blocked,
}

impl<Handlers, Blocked: Debug> Debug for NotStarted<Handlers, Blocked> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NotStarted").field("blocked", &self.blocked).finish_non_exhaustive()
    }
}

impl<Handlers, Blocked: Display> Display for NotStarted<Handlers, Blocked> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.blocked.fmt(f)
    }
}

impl<Handlers, Blocked: Debug + Display> core::error::Error for NotStarted<Handlers, Blocked> {}

/// A restore was given no value for a state that is active and owns one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MissingValue<State> {
    /// The first such state.
    pub state: State,
}

impl<State: Symbol> Display for MissingValue<State> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "state {} is active, and its value is missing", Quoted(self.state.name()))
    }
}

impl<State: Symbol> core::error::Error for MissingValue<State> {}
