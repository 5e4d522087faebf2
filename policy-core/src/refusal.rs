//! Why a flat machine did not move.

use crate::__private::matrix_bit;
use crate::symbol::{ByRules, Quoted};
use crate::{Definition, Outcome, Symbol, Violation};

/// The current state does not handle an event. The machine has not moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error(
    "event {} is not handled in state {}{}",
    Quoted(event.name()),
    Quoted(state.name()),
    ByRules(self.rules(), P::MESSAGES)
)]
#[non_exhaustive]
pub struct Unhandled<P: Definition> {
    /// The state that the machine is still in.
    pub state: P::State,
    /// The event that it refused.
    pub event: P::Event,
}

impl<P: Definition> Unhandled<P> {
    /// A refusal to compare with, or to stand in for one in a test.
    #[must_use]
    pub const fn new(state: P::State, event: P::Event) -> Self {
        Self { state, event }
    }

    /// The rules that refused the event, by name. There are none unless the policy is made of rules.
    pub fn rules(&self) -> impl Iterator<Item = P::Rule> + Clone + use<P> {
        // This fits a `usize`, since the table has a byte or more for each cell.
        let cell = self.state.index().wrapping_mul(P::Event::ALL.len()).wrapping_add(self.event.index());
        P::Rule::ALL.iter().copied().filter(move |rule| matrix_bit(P::REFUSALS, P::Rule::ALL.len(), cell, rule.index()))
    }
}

/// A contract blocks the action that a step would propose. The machine has not moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("action {} is blocked in state {} by {}", Quoted(action.name()), Quoted(state.name()), outcome.blockers())]
#[non_exhaustive]
pub struct Blocked<P: Definition> {
    /// The state that the machine is still in.
    pub state: P::State,
    /// The event that would have proposed the action.
    pub event: P::Event,
    /// The action.
    pub action: P::Action,
    /// What the contracts said.
    pub outcome: Outcome<P::Contract>,
}

/// Why a [`GatedMachine`](crate::GatedMachine) did not move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal<P: Definition> {
    /// The current state does not handle the event.
    #[error(transparent)]
    Unhandled(#[from] Unhandled<P>),
    /// A contract blocks the action.
    #[error(transparent)]
    Blocked(#[from] Blocked<P>),
}

impl<P: Definition> Refusal<P> {
    /// The rules that refused the event, by name.
    pub fn rules(&self) -> impl Iterator<Item = P::Rule> + Clone + use<P> {
        let unhandled = if let Self::Unhandled(unhandled) = self { Some(*unhandled) } else { None };
        unhandled.into_iter().flat_map(|unhandled| unhandled.rules())
    }

    /// Every violated clause, if a contract blocked the step.
    pub fn violations(&self) -> impl Iterator<Item = &'static Violation> + Clone + use<P> {
        let outcome = if let Self::Blocked(blocked) = self { Some(blocked.outcome) } else { None };
        outcome.into_iter().flat_map(|outcome| outcome.violations())
    }
}
