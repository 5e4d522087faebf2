//! One form of step for every kind of machine. Each gives its tasks or its refusal, and a decision for
//! `on_step`, of which nothing is left in a program that does not look at it.

#![expect(clippy::inline_always, reason = "an unread decision must fall away")]

use super::Tasks;
use crate::composite::{self, Actions, Composite};
use crate::{
    Contract, Decision, Definition, Gated, GatedPolicy, Input, Machine, NoContract, Policy, ReadOnly, Refusal, Symbol,
    Ungated, Unhandled,
};

/// A flat step's action, and then the state that it enters. Each state counts as an owner.
#[derive(Clone, Copy, Debug)]
pub struct FlatTasks<P: Definition> {
    pub action: Option<P::Action>,
    pub entered: Option<P::State>,
}

impl<P: Definition> FlatTasks<P> {
    pub const START: Self = Self { action: None, entered: Some(P::START) };

    #[inline(always)]
    fn new(action: Option<P::Action>, before: P::State, after: P::State) -> Self {
        Self { action, entered: (after != before).then_some(after) }
    }
}

impl<P: Definition> Tasks for FlatTasks<P> {
    type Event = P::Event;
    type Action = P::Action;

    #[inline]
    fn next_task(&mut self) -> Option<usize> {
        let action = self.action.take().map(Symbol::index);
        action.or_else(|| Some(self.entered.take()?.index().wrapping_add(P::Action::ALL.len())))
    }
}

impl<P: Policy> Machine<P, Ungated, ReadOnly> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn __step(&mut self, event: P::Event) -> (Result<FlatTasks<P>, Unhandled<P>>, Decision<'static, P>) {
        let before = self.state();
        let (reply, after) = (self.advance(event), self.state());
        let decision = match reply {
            Ok(action) => Decision::handled(event, action, before, after),
            Err(_) => Decision::not_handled(Input::Event(event), before),
        };
        (reply.map(|action| FlatTasks::new(action, before, after)), decision)
    }
}

impl<P: GatedPolicy> Machine<P, Gated, ReadOnly> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn __step(
        &mut self,
        event: P::Event,
        facts: &<P::Contract as Contract>::Facts<'_>,
    ) -> (Result<FlatTasks<P>, Refusal<P>>, Decision<'static, P>) {
        let before = self.state();
        let (reply, after) = (self.gate(event, facts), self.state());
        let decision = match reply {
            Ok((action, outcome)) => Decision { outcome, ..Decision::handled(event, action, before, after) },
            Err(Refusal::Unhandled(_)) => Decision::not_handled(Input::Event(event), before),
            Err(Refusal::Blocked(blocked)) => Decision::blocked(&blocked),
        };
        (reply.map(|(action, _)| FlatTasks::new(action, before, after)), decision)
    }
}

impl<P: Composite<Gate = Ungated, Contract = NoContract>> composite::Machine<P, Ungated, P::Ask, ReadOnly> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn __step(
        &mut self,
        event: P::Event,
        guards: impl FnMut(P::Guard) -> bool,
    ) -> (Result<Actions<P>, composite::Unhandled<P>>, composite::Decision<'static, P, ReadOnly>) {
        let before = self.clone();
        let reply = self.advance(event, guards);
        let decision = match reply {
            Ok(actions) => composite::Decision::handled(event, actions, None, [before, self.clone()]),
            Err(unhandled) => composite::Decision::refused(event, unhandled.into(), before),
        };
        (reply, decision)
    }
}

impl<P: Composite<Gate = Gated>> composite::Machine<P, Gated, P::Ask, ReadOnly> {
    #[doc(hidden)]
    #[inline(always)]
    pub fn __step(
        &mut self,
        event: P::Event,
        facts: &composite::Facts<'_, P>,
        guards: impl FnMut(P::Guard) -> bool,
    ) -> (Result<Actions<P>, composite::Refusal<P>>, composite::Decision<'static, P, ReadOnly>) {
        let before = self.clone();
        let reply = self.gate(event, facts, guards);
        let decision = match reply {
            Ok((actions, outcome)) => composite::Decision::handled(event, actions, outcome, [before, self.clone()]),
            Err(refusal) => composite::Decision::refused(event, refusal, before),
        };
        (reply.map(|(actions, _)| actions), decision)
    }
}
