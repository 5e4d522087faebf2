//! What a step proposes.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::{Composite, Facts};
use crate::{Contract, Outcome, Symbol};

/// What the contracts said, if one lists any of the actions. An error also has the first action that they block.
type Checked<P> = Result<Option<OutcomeOf<P>>, (<P as Composite>::Action, OutcomeOf<P>)>;
pub(crate) type OutcomeOf<P> = Outcome<<P as Composite>::Contract>;

/// The actions of one step, as an iterator in the order in which to carry them out.
#[derive(Clone, Copy)]
#[must_use = "the actions are for you to carry out"]
pub struct Actions<P: Composite> {
    pub(crate) list: P::List,
}

impl<P: Composite> Actions<P> {
    /// A copy to iterate over.
    #[inline]
    pub fn iter(&self) -> Self {
        *self
    }

    /// Whether there is no action.
    #[must_use]
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// Whether `action` is one of them.
    #[must_use]
    pub fn contains(&self, action: P::Action) -> bool {
        self.iter().any(|proposed| proposed == action)
    }

    /// Asks the contracts about each.
    #[inline]
    pub(crate) fn check(self, facts: &Facts<'_, P>) -> Checked<P> {
        if <P::Contract as Contract>::Trigger::ALL.is_empty() {
            return Ok(None);
        }
        let mut all: Option<OutcomeOf<P>> = None;
        let mut blocked = None;
        for action in self {
            let Some(trigger) = P::trigger(action) else { continue };
            let outcome = P::Contract::check(trigger, facts);
            blocked = blocked.or((!outcome.permitted()).then_some(action));
            all = Some(all.map_or(outcome, |all| all.and(outcome)));
        }
        blocked.zip(all).map_or(Ok(all), Err)
    }
}

#[expect(clippy::copy_iterator, reason = "it is a value that a step returns, first of all")]
impl<P: Composite> Iterator for Actions<P> {
    type Item = P::Action;

    #[inline]
    fn next(&mut self) -> Option<P::Action> {
        P::next_action(&mut self.list)
    }
}

impl<P: Composite> core::iter::FusedIterator for Actions<P> {}

impl<P: Composite> IntoIterator for &Actions<P> {
    type Item = P::Action;
    type IntoIter = Actions<P>;

    #[inline]
    fn into_iter(self) -> Actions<P> {
        *self
    }
}

impl<P: Composite> fmt::Debug for Actions<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

/// Only the actions count, and not the timers.
impl<P: Composite> PartialEq for Actions<P> {
    fn eq(&self, other: &Self) -> bool {
        Iterator::eq(*self, other)
    }
}

impl<P: Composite> Eq for Actions<P> {}

impl<P: Composite, const N: usize> PartialEq<[P::Action; N]> for Actions<P> {
    fn eq(&self, other: &[P::Action; N]) -> bool {
        Iterator::eq(*self, *other)
    }
}

impl<P: Composite> Hash for Actions<P> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.iter().for_each(|action| action.hash(hasher));
    }
}
