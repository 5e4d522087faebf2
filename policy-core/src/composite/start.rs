//! Starting a composite machine.

use super::{Actions, Composite, Facts, Guarded, Machine, QuietStart, Statechart, Unguarded};
use crate::__private::stepper::{self, Block, Stepper};
use crate::__private::{Engine, folded};
use crate::symbol::Quoted;
use crate::{Outcome, Symbol};

/// A contract blocks one of the start's actions, so there is no machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("action {} of the start is blocked by {}", Quoted(action.name()), outcome.blockers())]
#[non_exhaustive]
pub struct BlockedStart<P: Composite> {
    /// The first action that is blocked.
    pub action: P::Action,
    /// What the contracts said about all the actions.
    pub outcome: Outcome<P::Contract>,
}

/// Where a machine starts, and what that leaves to do.
type Start<P> = (<P as Engine>::Place, <P as Engine>::List);

pub(super) const fn fixed<P: Composite>() -> Start<P> {
    const { assert!(P::IS_START_FIXED, "parameters or guards decide how this policy starts: call `Machine::start_given`") }
    P::START
}

pub(super) fn permitted<P: Composite>(
    (place, list): Start<P>,
    facts: &Facts<'_, P>,
) -> Result<(P::Place, Actions<P>), BlockedStart<P>> {
    match stepper::check::<Machine<P>>(Actions { list }, facts) {
        Ok(permitted) => Ok((place, permitted.actions)),
        Err(Block { action, outcome }) => Err(BlockedStart { action, outcome }),
    }
}

fn ungated<P: Statechart>(params: P::Params, guards: impl FnMut(P::Guard) -> bool) -> (Machine<P>, Actions<P>) {
    const { assert!(!P::IS_START_GATED, "a contract lists an action of the start: call `Machine::start_given_with`") }
    let (place, list) = folded::start::<P>(params, guards);
    (Machine::of(place), Actions { list })
}

impl<P: Statechart<Ask = Unguarded>> Machine<P, P::Gate, Unguarded> {
    /// A machine that starts with these parameters, and the actions of starting.
    #[inline]
    pub fn start_given(params: P::Params) -> (Self, Actions<P>) {
        ungated(params, |_| false)
    }
}

impl<P: Statechart<Ask = Guarded>> Machine<P, P::Gate, Guarded> {
    /// A machine that starts with these parameters and answers, and the actions of starting. Without parameters
    /// they are `()`.
    #[inline]
    pub fn start_given(params: P::Params, guards: impl FnMut(P::Guard) -> bool) -> (Self, Actions<P>) {
        ungated(params, guards)
    }
}

impl<P: Statechart> Machine<P> {
    /// `start_given` for generic code, and for a start whose actions a contract lists.
    ///
    /// # Errors
    /// If a contract blocks one of them.
    #[inline]
    pub fn start_given_with(
        params: P::Params,
        facts: &Facts<'_, P>,
        guards: impl FnMut(P::Guard) -> bool,
    ) -> Result<(Self, Actions<P>), BlockedStart<P>> {
        permitted(folded::start::<P>(params, guards), facts).map(|(place, actions)| (Self::of(place), actions))
    }
}

impl<P: Composite> Machine<P> {
    /// A machine at its start, and the actions of starting. It does not compile if a contract lists one of those,
    /// or if parameters or guards decide the start.
    pub const fn start() -> (Self, Actions<P>) {
        const {
            assert!(!P::IS_START_GATED, "a contract lists an action of the start: call `Machine::start_with(&facts)`");
        }
        let (place, list) = fixed::<P>();
        (Self::of(place), Actions { list })
    }

    /// A machine at its start, and the actions of starting if the contracts permit them. Without a contract the
    /// facts are `&()`.
    ///
    /// # Errors
    /// If a contract blocks one of them.
    pub fn start_with(facts: &Facts<'_, P>) -> Result<(Self, Actions<P>), BlockedStart<P>> {
        <Self as Stepper>::start(facts)
    }

    /// A machine at its start, where starting leaves nothing to do.
    #[must_use]
    pub const fn new() -> Self
    where
        P: QuietStart,
    {
        Self::of(P::START.0)
    }
}

impl<P: QuietStart> Default for Machine<P> {
    fn default() -> Self {
        Self::new()
    }
}
