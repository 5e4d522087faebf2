//! Why a composite machine did not move.

use core::fmt;

use super::{Composite, Statechart};
use crate::__private::Backend;
use crate::symbol::{ByRules, Quoted};
use crate::{Outcome, Symbol, Violation};

/// The policy refuses an event. The machine has not moved.
#[derive(Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
#[error("event {} is not handled{}", Quoted(event.name()), Circumstances(self))]
pub struct Unhandled<P: Composite> {
    /// The event that it refused.
    pub event: P::Event,
    pub(crate) cause: P::Cause,
    pub(crate) last_answer: Option<(P::Guard, bool)>,
}

impl<P: Statechart> Unhandled<P> {
    /// The name in the `refuse(..)` that refused it, if one did.
    #[must_use]
    pub fn reason(&self) -> Option<P::Reason> {
        self.cause.reason
    }
}

impl<P: Composite> Unhandled<P> {
    /// The guard whose answer settled the refusal, if one did. It is the last that the step asked.
    #[must_use]
    pub fn guard(&self) -> Option<P::Guard> {
        self.last_answer.map(|(guard, _)| guard)
    }

    /// The rules of a system that refused the event, by name. A step asks no guard once it is refused, so
    /// this lacks the rules that would have needed another answer.
    pub fn rules(&self) -> impl Iterator<Item = P::Rule> + Clone + use<P> {
        P::Backend::refusing_rules(self.cause, self.event.index()).filter_map(|rule| P::Rule::ALL.get(rule).copied())
    }
}

/// Such as " in state 'open' and 'quiet', since guard 'known' is false", or nothing.
struct Circumstances<'a, P: Composite>(&'a Unhandled<P>);

impl<P: Composite> fmt::Display for Circumstances<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Unhandled { event, cause, last_answer } = *self.0;
        for (at, name) in P::Backend::refusing_states(cause).enumerate() {
            write!(f, " {} {}", if at == 0 { "in state" } else { "and" }, Quoted(name))?;
        }
        P::Backend::explain(cause, event, f)?;
        ByRules(self.0.rules(), P::MESSAGES).fmt(f)?;
        last_answer.map_or(Ok(()), |(guard, holds)| write!(f, ", since guard {} is {holds}", Quoted(guard.name())))
    }
}

impl<P: Composite> fmt::Debug for Unhandled<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Unhandled({self})")
    }
}

/// A contract blocks one of the actions that a step would propose, and so all of it. The machine has not moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("action {} is blocked by {}", Quoted(action.name()), outcome.blockers())]
#[non_exhaustive]
pub struct Blocked<P: Composite> {
    /// The event of the step.
    pub event: P::Event,
    /// The first action that is blocked.
    pub action: P::Action,
    /// What the contracts said about all the actions.
    pub outcome: Outcome<P::Contract>,
}

/// Why a machine with a contract did not move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal<P: Composite> {
    /// The policy refuses the event.
    #[error(transparent)]
    Unhandled(#[from] Unhandled<P>),
    /// A contract blocks an action.
    #[error(transparent)]
    Blocked(Blocked<P>),
}

impl<P: Statechart> Refusal<P> {
    /// The name in the `refuse(..)` that refused the event, if one did.
    #[must_use]
    pub fn reason(&self) -> Option<P::Reason> {
        self.unhandled()?.reason()
    }
}

impl<P: Composite> Refusal<P> {
    fn unhandled(&self) -> Option<Unhandled<P>> {
        if let Self::Unhandled(unhandled) = self { Some(*unhandled) } else { None }
    }

    /// The guard whose answer settled the refusal, if one did.
    #[must_use]
    pub fn guard(&self) -> Option<P::Guard> {
        self.unhandled()?.guard()
    }

    /// The rules of a system that refused the event, by name.
    pub fn rules(&self) -> impl Iterator<Item = P::Rule> + Clone + use<P> {
        self.unhandled().into_iter().flat_map(|unhandled| unhandled.rules())
    }

    /// Every violated clause, if a contract blocked the step.
    pub fn violations(&self) -> impl Iterator<Item = &'static Violation> + Clone + use<P> {
        self.outcome().into_iter().flat_map(|outcome| outcome.violations())
    }

    pub(crate) fn outcome(&self) -> Option<Outcome<P::Contract>> {
        if let Self::Blocked(blocked) = self { Some(blocked.outcome) } else { None }
    }
}
