//! A running policy whose actions a contract gates.

use core::fmt;

use crate::symbol::{Quoted, is_public};
use crate::{
    Contract, Decision, Definition, EventSymbol, GatedPolicy, Input, Machine, Outcome, Symbol, Unhandled, Violation,
};

/// The [`Machine`] of a policy with a contract. It cannot be stepped without facts, except by
/// [`step_ungated`](Machine::step_ungated).
pub type GatedMachine<P> = Machine<P, Gated>;

/// Marks a [`Machine`] whose policy has a contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gated {}

type Facts<'a, P> = <<P as Definition>::Contract as Contract>::Facts<'a>;

/// A contract blocks the action that a step would propose. The machine has not moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

impl<P: Definition> fmt::Display for Blocked<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (action, state) = (Quoted(self.action.name()), Quoted(self.state.name()));
        write!(f, "action {action} is blocked in state {state} by {}", self.outcome.blockers())
    }
}

impl<P: Definition> core::error::Error for Blocked<P> {}

/// Why a [`GatedMachine`] did not move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refusal<P: Definition> {
    /// The current state does not handle the event.
    Unhandled(Unhandled<P>),
    /// A contract blocks the action.
    Blocked(Blocked<P>),
}

impl<P: Definition> fmt::Display for Refusal<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unhandled(unhandled) => unhandled.fmt(f),
            Self::Blocked(blocked) => blocked.fmt(f),
        }
    }
}

impl<P: Definition> core::error::Error for Refusal<P> {}

impl<P: Definition> From<Unhandled<P>> for Refusal<P> {
    fn from(unhandled: Unhandled<P>) -> Self {
        Self::Unhandled(unhandled)
    }
}

impl<P: Definition> From<Blocked<P>> for Refusal<P> {
    fn from(blocked: Blocked<P>) -> Self {
        Self::Blocked(blocked)
    }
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

/// A step's action, and what the contracts said if one lists it.
pub(crate) type Permitted<P> = (Option<<P as Definition>::Action>, Option<Outcome<<P as Definition>::Contract>>);

impl<P: GatedPolicy> Machine<P, Gated> {
    /// Handles `event` if the contracts permit the action that it would propose, and returns that.
    ///
    /// To see advisory violations and `LOG` messages too, use [`decide`](Self::decide).
    ///
    /// # Errors
    /// If the current state does not handle the event, or a contract blocks. Nothing changes then.
    #[inline]
    pub fn step(&mut self, event: P::Event, facts: &Facts<'_, P>) -> Result<Option<P::Action>, Refusal<P>> {
        self.gate(event, facts).map(|(action, _)| action)
    }

    /// Steps, and returns a record of it for an audit log.
    pub fn decide(&mut self, event: P::Event, facts: &Facts<'_, P>) -> Decision<'static, P> {
        let before = self.state();
        match self.gate(event, facts) {
            Ok((action, outcome)) => Decision { outcome, ..Decision::handled(event, action, before, self.state()) },
            Err(Refusal::Unhandled(_)) => Decision::not_handled(Input::Event(event), before),
            Err(Refusal::Blocked(blocked)) => Decision::blocked(&blocked),
        }
    }

    /// [`decide`](Self::decide) by an event's exact name. An unknown name changes nothing, and an event of
    /// the `host` line is refused.
    pub fn decide_name<'a>(&mut self, name: &'a str, facts: &Facts<'_, P>) -> Decision<'a, P> {
        match P::Event::from_trusted_name(name) {
            Some(event) if !is_public(event) => Decision::not_by_name(event, self.state()),
            Some(event) => self.decide(event, facts),
            None => Decision::not_handled(Input::Unknown(name), self.state()),
        }
    }

    /// Handles `event` without asking the contracts, as when replaying steps that they permitted.
    ///
    /// # Errors
    /// If the current state does not handle the event. Nothing changes then.
    #[inline]
    pub fn step_ungated(&mut self, event: P::Event) -> Result<Option<P::Action>, Unhandled<P>> {
        self.advance(event)
    }
}

impl<P: GatedPolicy, Access> Machine<P, Gated, Access> {
    /// What [`step`](Self::step) would return, without moving.
    ///
    /// # Errors
    /// If the current state does not handle the event, or a contract blocks.
    #[inline]
    pub fn peek(&self, event: P::Event, facts: &Facts<'_, P>) -> Result<Option<P::Action>, Refusal<P>> {
        self.clone().gate(event, facts).map(|(action, _)| action)
    }

    /// The events that [`decide_name`](Self::decide_name) would take now with these facts: what to offer a caller
    /// from outside.
    pub fn allowed_by_name(&self, facts: &Facts<'_, P>) -> impl Iterator<Item = P::Event> {
        self.allowed().filter(move |&event| is_public(event) && self.peek(event, facts).is_ok())
    }

    #[inline]
    pub(crate) fn gate(&mut self, event: P::Event, facts: &Facts<'_, P>) -> Result<Permitted<P>, Refusal<P>> {
        let mut moved = self.clone();
        let action = moved.advance(event)?;
        let outcome = action.and_then(P::trigger).map(|trigger| P::Contract::check(trigger, facts));
        if let (Some(action), Some(outcome)) = (action, outcome.filter(|outcome| !outcome.permitted())) {
            return Err(Blocked { state: self.state(), event, action, outcome }.into());
        }
        *self = moved;
        Ok((action, outcome))
    }
}
