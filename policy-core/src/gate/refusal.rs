//! Why a gate does not permit a call.

use core::fmt;
use core::time::Duration;

use super::arguments::Argument;
use super::definition::Definition;
use super::key::Key;
use crate::__private::get_or;
use crate::Symbol;
use crate::symbol::{Escaped, Quoted};

/// Why a gate does not permit a call. No instance has moved. `Display` says it in words, on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Refusal<P: Definition> {
    /// One or more rules refuse it.
    Rule {
        /// The first of them in the text.
        rule: P::Rule,
        /// An instance of it that refuses. There is none for a rule without keys, or if the call goes to every instance and those
        /// that have nothing of their own to remember refuse.
        key: Option<Key<P>>,
        /// How long until all instances that refuse, of any rule, no longer do. There is none if waiting is not enough.
        retry_after: Option<Duration>,
    },
    /// Every rule permits it, but the slots are too few for what the gate would have to remember.
    Full,
    /// An argument is out of its range, or too long.
    Argument(BadArgument),
    /// No rule mentions its event, which is not ignored.
    Stray(P::Event),
}

impl<P: Definition> Refusal<P> {
    /// The first rule in the text that refuses, if that is why.
    #[must_use]
    pub fn rule(&self) -> Option<P::Rule> {
        if let Self::Rule { rule, .. } = self { Some(*rule) } else { None }
    }

    /// The same, with a retry that is `lag` later.
    #[inline]
    pub(super) fn delayed(mut self, lag: Duration) -> Self {
        if let Self::Rule { retry_after: Some(wait), .. } = &mut self {
            *wait = wait.saturating_add(lag);
        }
        self
    }

    /// That rule's message, if it has one.
    #[must_use]
    pub fn message(&self) -> Option<&'static str> {
        get_or(P::MESSAGES, self.rule()?.index(), None)
    }

    /// The key of that rule's instance, if it has one.
    #[must_use]
    pub fn key(&self) -> Option<&Key<P>> {
        if let Self::Rule { key, .. } = self { key.as_ref() } else { None }
    }

    /// How long until the rules that refuse no longer do, if waiting is enough.
    #[must_use]
    pub fn retry_after(&self) -> Option<Duration> {
        if let Self::Rule { retry_after, .. } = self { *retry_after } else { None }
    }
}

impl<P: Definition> fmt::Display for Refusal<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule { rule, key, retry_after } => {
                write!(f, "refused by rule {}", Quoted(rule.name()))?;
                key.iter().try_for_each(|key| write!(f, " for {key}"))?;
                self.message().iter().try_for_each(|message| write!(f, " ({})", Escaped(message)))?;
                retry_after.iter().try_for_each(|wait| write!(f, "; retry after {wait:?}"))
            }
            Self::Full => f.write_str("the gate is full: it has no room to remember this call"),
            Self::Argument(argument) => write!(f, "{argument}"),
            Self::Stray(event) => write!(f, "no rule mentions {}", Quoted(event.name())),
        }
    }
}

impl<P: Definition> core::error::Error for Refusal<P> {}

/// An argument that a call cannot have. `Display` names it, and says what it must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BadArgument {
    pub(super) event: &'static str,
    pub(super) argument: &'static Argument,
    pub(super) problem: Problem,
}

/// What is wrong with an argument. Only the first two can be wrong with a `Call` that the program has built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Problem {
    /// A number is out of its range, or a word is not on its list.
    OutOfRange,
    /// A text has too many bytes.
    TooLong,
    /// It is not there.
    Missing,
    /// It is there more than once.
    Duplicated,
    /// It is of another type, or null.
    IllTyped,
    /// It is a text that the deserializer cannot lend.
    NotBorrowed,
}

impl BadArgument {
    /// Its name, as the policy spells it.
    #[must_use]
    pub const fn name(&self) -> &'static str {
        self.argument.name
    }

    /// What is wrong with it.
    #[must_use]
    pub const fn problem(&self) -> Problem {
        self.problem
    }
}

impl fmt::Display for BadArgument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.argument.kind;
        write!(f, "the argument {} of {} ", Quoted(self.name()), Quoted(self.event))?;
        match self.problem {
            Problem::OutOfRange | Problem::TooLong | Problem::IllTyped => write!(f, "must be {kind}"),
            Problem::Missing => write!(f, "is missing: it must be {kind}"),
            Problem::Duplicated => f.write_str("is given more than once"),
            Problem::NotBorrowed => f.write_str(
                "is a text that this deserializer cannot lend: parse the arguments first, as to a `serde_json::Value`, and pass \
                 a reference to that",
            ),
        }
    }
}

impl core::error::Error for BadArgument {}
