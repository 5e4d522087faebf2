//! What a step proposes.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::Composite;
use crate::__private::Backend;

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
}

#[expect(clippy::copy_iterator, reason = "it is a value that a step returns, first of all")]
impl<P: Composite> Iterator for Actions<P> {
    type Item = P::Action;

    #[inline]
    fn next(&mut self) -> Option<P::Action> {
        P::Backend::next_action(&mut self.list)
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
