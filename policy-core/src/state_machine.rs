//! The one trait of every kind of machine.

use core::error::Error;
use core::fmt::Debug;
use core::hash::Hash;

use crate::__private::answers::Answers;
use crate::__private::stepper::{self, Stepper};
use crate::symbol::comes_by_name;
use crate::{Contract, DecisionRecord, EventSymbol, Owned, RestoreError, Symbol};

/// The generated `Facts` of a machine's contract. Without a contract it is `()`.
pub type FactsOf<'a, M> = <<M as StateMachine>::Contract as Contract>::Facts<'a>;

/// The bound for code that works with the `Machine` of any policy: flat or not, with guards and a contract or without.
///
/// Steps take the facts, which are `&()` without a contract, and a closure that answers the guards, which is never
/// called if there are none.
///
/// ```
/// use policy_core::{DecisionRecord, NoContract, RestoreError, StateMachine, Status};
///
/// /// Takes a tool call on a stored machine.
/// fn call<M: StateMachine<Contract = NoContract>>(stored: &mut Vec<u8>, tool: &str) -> Result<Status, RestoreError> {
///     let mut machine = M::restore(stored)?;
///     let status = machine.decide_name_with(tool, &(), |_| false).status();
///     *stored = machine.save().as_ref().to_vec();
///     Ok(status)
/// }
///
/// policy_core::policy!("system { rule once { test(pay)? } }");
/// let mut stored = Machine::new().save().to_vec();
/// assert_eq!(call::<Machine>(&mut stored, "pay"), Ok(Status::Handled));
/// assert_eq!(call::<Machine>(&mut stored, "pay"), Ok(Status::Refused));
/// ```
pub trait StateMachine: Clone + Eq + Hash + Debug + Send + Sync + 'static {
    /// The generated `Event`.
    type Event: EventSymbol;
    /// The generated `Action`.
    type Action: Symbol;
    /// The generated `Guard`, or [`Nothing`](crate::Nothing) for a flat policy.
    type Guard: Symbol;
    /// The generated `ThisContract`, or [`NoContract`](crate::NoContract).
    type Contract: Contract;
    /// What a step proposes, in order.
    type Actions: IntoIterator<Item = Self::Action> + Copy;
    /// Why a step was not taken.
    type Refusal: Error + Copy + Send + Sync + 'static;
    /// Why a start was not.
    type BlockedStart: Error + Copy + Send + Sync + 'static;
    /// The record of a step, for an audit log.
    type Decision<'a>: DecisionRecord<Action = Self::Action>;
    /// What [`save`](Self::save) gives.
    type Snapshot: AsRef<[u8]> + Copy;

    /// A machine at its start, and the actions of starting.
    ///
    /// # Errors
    /// If a contract blocks one of them.
    fn start_with(facts: &FactsOf<'_, Self>) -> Result<(Self, Self::Actions), Self::BlockedStart>;

    /// Handles `event`, and returns the actions that the step proposes.
    ///
    /// # Errors
    /// If the event is refused, or a contract blocks an action. Nothing changes then.
    fn step_with(
        &mut self,
        event: Self::Event,
        facts: &FactsOf<'_, Self>,
        guards: impl FnMut(Self::Guard) -> bool,
    ) -> Result<Self::Actions, Self::Refusal>;

    /// Steps, and returns a record of it.
    fn decide_with(
        &mut self,
        event: Self::Event,
        facts: &FactsOf<'_, Self>,
        guards: impl FnMut(Self::Guard) -> bool,
    ) -> Self::Decision<'static>;

    /// [`decide_with`](Self::decide_with) by an event's exact name. An unknown name changes nothing, and an event
    /// that only the program may send is refused.
    fn decide_name_with<'a>(
        &mut self,
        name: &'a str,
        facts: &FactsOf<'_, Self>,
        guards: impl FnMut(Self::Guard) -> bool,
    ) -> Self::Decision<'a>;

    /// The machine's snapshot.
    fn save(&self) -> Self::Snapshot;

    /// The machine that [`save`](Self::save) saved, under this policy or one that it migrates from.
    ///
    /// # Errors
    /// If the bytes are anything else.
    fn restore(bytes: &[u8]) -> Result<Self, RestoreError>;
}

impl<M: Stepper<Access = Owned> + Eq + Hash + Debug + Send + Sync + 'static> StateMachine for M {
    type Event = M::Event;
    type Action = M::Action;
    type Guard = M::Guard;
    type Contract = M::Contract;
    type Actions = M::Actions;
    type Refusal = M::Refusal;
    type BlockedStart = M::BlockedStart;
    type Decision<'a> = M::Decision<'a>;
    type Snapshot = M::Snapshot;

    fn start_with(facts: &FactsOf<'_, M>) -> Result<(M, M::Actions), M::BlockedStart> {
        M::start(facts)
    }

    #[inline]
    fn step_with(
        &mut self,
        event: M::Event,
        facts: &FactsOf<'_, M>,
        guards: impl FnMut(M::Guard) -> bool,
    ) -> Result<M::Actions, M::Refusal> {
        stepper::gate(self, event, facts, guards).map(|permitted| permitted.actions)
    }

    fn decide_with(
        &mut self,
        event: M::Event,
        facts: &FactsOf<'_, M>,
        guards: impl FnMut(M::Guard) -> bool,
    ) -> M::Decision<'static> {
        let before = self.clone();
        let mut answers = M::Answers::NONE;
        let reply = stepper::gate(self, event, facts, answers.recording(guards));
        M::decision(before, self, stepper::Reply::Event(event, reply), answers)
    }

    fn decide_name_with<'a>(
        &mut self,
        name: &'a str,
        facts: &FactsOf<'_, M>,
        guards: impl FnMut(M::Guard) -> bool,
    ) -> M::Decision<'a> {
        let before = self.clone();
        let mut answers = M::Answers::NONE;
        let reply = match M::Event::from_trusted_name(name) {
            None => stepper::Reply::Unknown(name),
            Some(event) if !comes_by_name(event) => stepper::Reply::NotByName(event),
            Some(event) => stepper::Reply::Event(event, stepper::gate(self, event, facts, answers.recording(guards))),
        };
        M::decision(before, self, reply, answers)
    }

    fn save(&self) -> M::Snapshot {
        self.snapshot()
    }

    fn restore(bytes: &[u8]) -> Result<M, RestoreError> {
        M::open(bytes)
    }
}
