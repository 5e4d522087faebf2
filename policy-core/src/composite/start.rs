//! Starting a composite machine.

use core::fmt;

use super::{Actions, Composite, Facts, Machine, QuietStart};
use crate::symbol::Quoted;
use crate::{Outcome, Symbol};

/// A contract blocks one of the start's actions, so there is no machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BlockedStart<P: Composite> {
    /// The first action that is blocked.
    pub action: P::Action,
    /// What the contracts said about all the actions.
    pub outcome: Outcome<P::Contract>,
}

impl<P: Composite> fmt::Display for BlockedStart<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "action {} of the start is blocked by {}", Quoted(self.action.name()), self.outcome.blockers())
    }
}

impl<P: Composite> core::error::Error for BlockedStart<P> {}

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
        let actions = Actions { list: P::START.1 };
        match actions.check(facts) {
            Ok(_) => Ok((Self::at(P::START.0), actions)),
            Err((action, outcome)) => Err(BlockedStart { action, outcome }),
        }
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
