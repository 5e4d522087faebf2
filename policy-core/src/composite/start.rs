//! Starting a composite machine.

use super::{Actions, Composite, Facts, Machine, QuietStart};
use crate::__private::stepper::Stepper;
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

impl<P: Composite> Machine<P> {
    /// A machine at its start, and the actions of starting. It does not compile if a contract lists one of those.
    pub const fn start() -> (Self, Actions<P>) {
        const {
            assert!(!P::IS_START_GATED, "a contract lists an action of the start: call `Machine::start_with(&facts)`");
        }
        (Self::at(P::START.0), Actions { list: P::START.1 })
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
        Self::at(P::START.0)
    }
}

impl<P: QuietStart> Default for Machine<P> {
    fn default() -> Self {
        Self::new()
    }
}
