//! What only a statechart has: nested states and variables.

use super::machine::MachineOf;
use crate::__private::folded::{self, Statechart};

impl<P: Statechart, Access> MachineOf<P, Access> {
    /// Whether `state` is active, innermost or not.
    #[must_use]
    #[inline]
    pub fn is_in(&self, state: P::State) -> bool {
        folded::is_in::<P>(&self.place, state)
    }

    /// The innermost active states, in the order of the text. Without regions there is one.
    pub fn active(&self) -> impl Iterator<Item = P::State> + Clone + use<P, Access> {
        folded::active::<P>(self.place)
    }

    /// The variables.
    #[must_use]
    #[inline]
    pub fn vars(&self) -> P::Vars {
        self.place.vars
    }

    /// Whether it is in a `final` state at the top level, and so refuses all but ignored events.
    #[must_use]
    pub fn is_final(&self) -> bool {
        folded::has_ended::<P>(&self.place)
    }
}
