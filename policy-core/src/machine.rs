//! A running policy.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use crate::__private::{Cursor, matrix_bit};
use crate::symbol::{ByRules, Quoted, is_public};
use crate::{Decision, Definition, EventSymbol, Input, Owned, Policy, PolicyState, ReadOnly, Symbol};

/// One run of a policy. It holds the current state and nothing else: one byte up to 256 states.
///
/// [`policy!`](crate::policy!) emits `Machine` as an alias of this. With a contract it is a
/// [`GatedMachine`](crate::GatedMachine), whose steps take facts.
///
/// It is `Clone` and not `Copy`, like an iterator: a copy made by accident would take the step in its place.
pub struct Machine<P: Definition, Gate = Ungated, Access = Owned> {
    cursor: P::Cursor,
    kind: PhantomData<(Gate, Access)>,
}

/// Marks a [`Machine`] whose policy has no contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ungated {}

/// The current state does not handle an event. The machine has not moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        refusing_rules::<P>(self.state, self.event)
    }
}

impl<P: Definition> fmt::Display for Unhandled<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "event {} is not handled in state {}", Quoted(self.event.name()), Quoted(self.state.name()))?;
        ByRules(self.rules(), P::MESSAGES).fmt(f)
    }
}

impl<P: Definition> core::error::Error for Unhandled<P> {}

fn refusing_rules<P: Definition>(state: P::State, event: P::Event) -> impl Iterator<Item = P::Rule> + Clone {
    // This fits a `usize`, since the table has a byte or more for each cell.
    let cell = state.index().wrapping_mul(P::Event::ALL.len()).wrapping_add(event.index());
    P::Rule::ALL.iter().copied().filter(move |rule| matrix_bit(P::REFUSALS, P::Rule::ALL.len(), cell, rule.index()))
}

impl<P: Definition, Gate> Machine<P, Gate> {
    /// A machine in the start state. Starting is not a step, so it proposes nothing.
    #[must_use]
    pub const fn new() -> Self {
        Self { cursor: P::START_CURSOR, kind: PhantomData }
    }

    /// A machine in `state`, for tests and for adopting existing data. To store a state, use
    /// [`save`](Self::save).
    #[must_use]
    #[inline]
    pub fn at(state: P::State) -> Self {
        Self { cursor: Cursor::narrow(P::TABLE.cursor_of(state.index())), kind: PhantomData }
    }

    /// Goes back to the start state.
    #[inline]
    pub fn reset(&mut self) {
        *self = Self::new();
    }

    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub const fn __into_read_only(self) -> Machine<P, Gate, ReadOnly> {
        self.duplicate()
    }
}

impl<P: Definition, Gate, Access> Machine<P, Gate, Access> {
    #[inline]
    pub(crate) const fn duplicate<Other>(&self) -> Machine<P, Gate, Other> {
        Machine { cursor: self.cursor, kind: PhantomData }
    }

    /// The current state.
    #[must_use]
    #[inline]
    pub fn state(&self) -> P::State {
        P::State::ALL.get(P::TABLE.state_of(self.cursor.widen())).copied().unwrap_or(P::START)
    }

    /// Whether a run may end in the current state.
    #[must_use]
    pub fn is_accepting(&self) -> bool {
        self.state().is_accepting()
    }

    /// Whether the current state handles no event, apart from ignored ones.
    #[must_use]
    pub fn is_final(&self) -> bool {
        self.state().is_final()
    }

    /// The events that the current state handles, by name. A contract may still block some.
    pub fn allowed(&self) -> impl Iterator<Item = P::Event> + Clone + use<P, Gate, Access> {
        let state = self.state();
        P::Event::ALL.iter().copied().filter(move |&event| state.next(event).is_some())
    }

    /// The rules that refuse `event` now, by name. There are none unless the policy is made of rules.
    pub fn refusing_rules(&self, event: P::Event) -> impl Iterator<Item = P::Rule> + Clone + use<P, Gate, Access> {
        refusing_rules::<P>(self.state(), event)
    }

    /// The obligations that are open, by name. There are none unless the policy is made of rules.
    pub fn pending(&self) -> impl Iterator<Item = P::Rule> + Clone + use<P, Gate, Access> {
        let state = self.state().index();
        P::Rule::ALL.iter().copied().filter(move |rule| matrix_bit(P::PENDING, P::Rule::ALL.len(), state, rule.index()))
    }

    /// The one step that all others are made of. It never branches on the table: a refused cell
    /// holds the state that it is in.
    #[inline]
    pub(crate) fn advance(&mut self, event: P::Event) -> Result<Option<P::Action>, Unhandled<P>> {
        let (cursor, place) = P::TABLE.step(self.cursor.widen(), event.index());
        self.cursor = Cursor::narrow(cursor);
        P::reply(place).map_err(|()| Unhandled { state: self.state(), event })
    }
}

impl<P: Policy> Machine<P> {
    /// Handles `event`, and returns the action that the step proposes, if any.
    ///
    /// # Errors
    /// If the current state does not handle the event. Nothing changes then.
    #[inline]
    pub fn step(&mut self, event: P::Event) -> Result<Option<P::Action>, Unhandled<P>> {
        self.advance(event)
    }

    /// Steps, and returns a record of it for an audit log.
    pub fn decide(&mut self, event: P::Event) -> Decision<'static, P> {
        let before = self.state();
        match self.step(event) {
            Ok(action) => Decision::handled(event, action, before, self.state()),
            Err(_) => Decision::not_handled(Input::Event(event), before),
        }
    }

    /// [`decide`](Self::decide) by an event's exact name. An unknown name changes nothing, and an event of
    /// the `host` line is refused.
    pub fn decide_name<'a>(&mut self, name: &'a str) -> Decision<'a, P> {
        match P::Event::from_trusted_name(name) {
            Some(event) if !is_public(event) => Decision::not_by_name(event, self.state()),
            Some(event) => self.decide(event),
            None => Decision::not_handled(Input::Unknown(name), self.state()),
        }
    }
}

impl<P: Policy, Access> Machine<P, Ungated, Access> {
    /// What [`step`](Self::step) would return, without moving.
    ///
    /// # Errors
    /// If the current state does not handle the event.
    #[inline]
    pub fn peek(&self, event: P::Event) -> Result<Option<P::Action>, Unhandled<P>> {
        self.clone().advance(event)
    }

    /// The events that [`decide_name`](Self::decide_name) would take now: what to offer a caller from outside.
    pub fn allowed_by_name(&self) -> impl Iterator<Item = P::Event> + Clone + use<P, Access> {
        self.allowed().filter(|&event| is_public(event))
    }
}

impl<P: Definition, Gate, Access> Clone for Machine<P, Gate, Access> {
    #[inline]
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

impl<P: Definition, Gate> Default for Machine<P, Gate> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Definition, Gate, Access> fmt::Debug for Machine<P, Gate, Access> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Machine").field(&self.state()).finish()
    }
}

// Cursors of one state can differ in bits that mean nothing, so these go by the state.
impl<P: Definition, Gate, Access> PartialEq for Machine<P, Gate, Access> {
    fn eq(&self, other: &Self) -> bool {
        self.state() == other.state()
    }
}

impl<P: Definition, Gate, Access> Eq for Machine<P, Gate, Access> {}

impl<P: Definition, Gate, Access> Hash for Machine<P, Gate, Access> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state().hash(hasher);
    }
}
