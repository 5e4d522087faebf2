//! What each kind of machine supplies, and the one step that is built on it.

use core::error::Error;

use super::answers::Answers;
use super::tasks::Tasks;
use crate::symbol::comes_by_name;
use crate::{Contract, DecisionRecord, EventSymbol, Outcome, RestoreError, Symbol};

pub type Facts<'a, M> = <<M as Stepper>::Contract as Contract>::Facts<'a>;

/// The types are those of [`StateMachine`](crate::StateMachine), which a machine that the program owns gets from this.
pub trait Stepper: Clone {
    type Access;
    type Event: EventSymbol;
    type Action: Symbol;
    type Guard: Symbol;
    type Contract: Contract;
    type Actions: IntoIterator<Item = Self::Action> + Copy;
    type Tasks: Tasks;
    type Unhandled: Copy;
    type Refusal: Error + Copy + Send + Sync + From<Self::Unhandled> + 'static;
    type BlockedStart: Error + Copy + Send + Sync + 'static;
    type Decision<'a>: DecisionRecord<Action = Self::Action>;
    type Snapshot: AsRef<[u8]> + Copy;
    type Answers: Answers;

    fn start(facts: &Facts<'_, Self>) -> Result<(Self, Self::Actions), Self::BlockedStart>;

    /// A step that asks no contract. It changes nothing unless it succeeds.
    fn advance(
        &mut self,
        event: Self::Event,
        guards: impl FnMut(Self::Guard) -> bool,
    ) -> Result<Self::Actions, Self::Unhandled>;

    /// The trigger of the same name as `action`, if a contract lists it.
    fn trigger(action: Self::Action) -> Option<<Self::Contract as Contract>::Trigger>;

    fn blocked(&self, event: Self::Event, block: Block<Self>) -> Self::Refusal;

    fn decision<'a>(before: Self, after: &Self, reply: Reply<'a, Self>, answers: Self::Answers) -> Self::Decision<'a>;

    /// What a runner has to do for a step.
    fn tasks(before: &Self, after: &Self, actions: Self::Actions) -> Self::Tasks;

    fn snapshot(&self) -> Self::Snapshot;

    fn open(snapshot: &[u8]) -> Result<Self, RestoreError>;
}

/// A step that was taken.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "it never leaves this crate")]
pub struct Permitted<M: Stepper> {
    pub(crate) actions: M::Actions,
    /// What the contracts said, if one lists any of the actions.
    pub(crate) outcome: Option<Outcome<M::Contract>>,
}

/// The first action that the contracts block, and what they said about all.
#[derive(Debug)]
pub struct Block<M: Stepper> {
    pub(crate) action: M::Action,
    pub(crate) outcome: Outcome<M::Contract>,
}

/// What a decision is made of.
#[expect(missing_debug_implementations, reason = "it never leaves this crate")]
pub enum Reply<'a, M: Stepper> {
    Event(M::Event, Result<Permitted<M>, M::Refusal>),
    NotByName(M::Event),
    Unknown(&'a str),
}

/// Asks the contracts about each action.
#[inline]
pub(crate) fn check<M: Stepper>(actions: M::Actions, facts: &Facts<'_, M>) -> Result<Permitted<M>, Block<M>> {
    let mut all: Option<Outcome<M::Contract>> = None;
    let mut blocked = None;
    for action in actions {
        let Some(trigger) = M::trigger(action) else { continue };
        let outcome = M::Contract::check(trigger, facts);
        blocked = blocked.or((!outcome.permitted()).then_some(action));
        all = Some(all.map_or(outcome, |all| all.and(outcome)));
    }
    match blocked.zip(all) {
        Some((action, outcome)) => Err(Block { action, outcome }),
        None => Ok(Permitted { actions, outcome: all }),
    }
}

/// Takes the step if the contracts permit all its actions.
#[inline]
pub(crate) fn gate<M: Stepper>(
    machine: &mut M,
    event: M::Event,
    facts: &Facts<'_, M>,
    guards: impl FnMut(M::Guard) -> bool,
) -> Result<Permitted<M>, M::Refusal> {
    if <M::Contract as Contract>::Trigger::ALL.is_empty() {
        return Ok(Permitted { actions: machine.advance(event, guards)?, outcome: None });
    }
    let mut moved = machine.clone();
    let permitted = check(moved.advance(event, guards)?, facts).map_err(|block| machine.blocked(event, block))?;
    *machine = moved;
    Ok(permitted)
}

/// The events that a name from outside could step now.
pub(crate) fn allowed_by_name<M: Stepper>(
    machine: M,
    facts: &Facts<'_, M>,
    mut guards: impl FnMut(M::Guard) -> bool,
) -> impl Iterator<Item = M::Event> {
    let public = M::Event::ALL.iter().copied().filter(|&event| comes_by_name(event));
    public.filter(move |&event| gate(&mut machine.clone(), event, facts, &mut guards).is_ok())
}

/// A runner's step: its tasks or its refusal, and a decision for `on_step`.
pub type Stepped<M, Refusal> = (Result<<M as Stepper>::Tasks, Refusal>, <M as Stepper>::Decision<'static>);

/// A runner's step without a contract.
#[inline(always)]
#[expect(clippy::inline_always, reason = "a decision that `on_step` does not read must fall away")]
pub fn step<M: Stepper>(
    machine: &mut M,
    event: M::Event,
    guards: impl FnMut(M::Guard) -> bool,
) -> Stepped<M, M::Unhandled> {
    let before = machine.clone();
    let mut answers = M::Answers::NONE;
    let actions = machine.advance(event, answers.recording(guards));
    let tasks = actions.map(|actions| M::tasks(&before, machine, actions));
    let reply = actions.map(|actions| Permitted { actions, outcome: None }).map_err(M::Refusal::from);
    (tasks, M::decision(before, machine, Reply::Event(event, reply), answers))
}

/// A runner's step with one.
#[inline(always)]
#[expect(clippy::inline_always, reason = "a decision that `on_step` does not read must fall away")]
pub fn step_gated<M: Stepper>(
    machine: &mut M,
    event: M::Event,
    facts: &Facts<'_, M>,
    guards: impl FnMut(M::Guard) -> bool,
) -> Stepped<M, M::Refusal> {
    let before = machine.clone();
    let mut answers = M::Answers::NONE;
    let reply = gate(machine, event, facts, answers.recording(guards));
    let tasks = reply.clone().map(|permitted| M::tasks(&before, machine, permitted.actions));
    (tasks, M::decision(before, machine, Reply::Event(event, reply), answers))
}
