//! A running policy whose actions a contract gates.

use crate::__private::stepper::{self, Stepper};
use crate::{Contract, Decision, Definition, GatedPolicy, Machine, Refusal, StateMachine, Unhandled};

/// The [`Machine`] of a policy with a contract. It cannot be stepped without facts, except by
/// [`step_ungated`](Machine::step_ungated).
pub type GatedMachine<P> = Machine<P, Gated>;

/// Marks a [`Machine`] whose policy has a contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gated {}

type Facts<'a, P> = <<P as Definition>::Contract as Contract>::Facts<'a>;

impl<P: GatedPolicy> Machine<P, Gated> {
    /// Handles `event` if the contracts permit the action that it would propose, and returns that.
    ///
    /// To see advisory violations and `LOG` messages too, use [`decide`](Self::decide).
    ///
    /// # Errors
    /// If the current state does not handle the event, or a contract blocks. Nothing changes then.
    #[inline]
    pub fn step(&mut self, event: P::Event, facts: &Facts<'_, P>) -> Result<Option<P::Action>, Refusal<P>> {
        self.step_with(event, facts, |_| false)
    }

    /// Steps, and returns a record of it for an audit log.
    pub fn decide(&mut self, event: P::Event, facts: &Facts<'_, P>) -> Decision<'static, P> {
        self.decide_with(event, facts, |_| false)
    }

    /// [`decide`](Self::decide) by an event's exact name. An unknown name changes nothing, and an event of
    /// the `host` line is refused.
    pub fn decide_name<'a>(&mut self, name: &'a str, facts: &Facts<'_, P>) -> Decision<'a, P> {
        self.decide_name_with(name, facts, |_| false)
    }

    /// Handles `event` without asking the contracts, as when replaying steps that they permitted.
    ///
    /// # Errors
    /// If the current state does not handle the event. Nothing changes then.
    #[inline]
    pub fn step_ungated(&mut self, event: P::Event) -> Result<Option<P::Action>, Unhandled<P>> {
        self.advance(event, |_| false)
    }
}

impl<P: GatedPolicy, Access> Machine<P, Gated, Access> {
    /// What [`step`](Self::step) would return, without moving.
    ///
    /// # Errors
    /// If the current state does not handle the event, or a contract blocks.
    #[inline]
    pub fn peek(&self, event: P::Event, facts: &Facts<'_, P>) -> Result<Option<P::Action>, Refusal<P>> {
        stepper::gate(&mut self.clone(), event, facts, |_| false).map(|permitted| permitted.actions)
    }

    /// The events that [`decide_name`](Self::decide_name) would take now with these facts: what to offer a caller
    /// from outside.
    pub fn allowed_by_name(&self, facts: &Facts<'_, P>) -> impl Iterator<Item = P::Event> {
        stepper::allowed_by_name(self.clone(), facts, |_| false)
    }
}
