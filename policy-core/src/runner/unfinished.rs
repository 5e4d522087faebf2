//! A step that was interrupted.

use core::fmt;

use crate::__private::tasks::{Tasks, actions};
use crate::Symbol;
use crate::symbol::Quoted;

/// The part of a step that has not been carried out, since an action failed, its future was dropped, or a
/// method panicked.
#[derive(Clone, Copy, thiserror::Error)]
#[error("a step is unfinished{}: resume or abandon it", AtAction(*action))]
pub struct Unfinished<T: Tasks> {
    /// The event of the step. The start has none.
    pub event: Option<T::Event>,
    /// The action that was begun and did not end well. It may have done some of its work. There is none if a
    /// method that is no action panicked.
    pub action: Option<T::Action>,
    pub(crate) later: T,
}

impl<T: Tasks> Unfinished<T> {
    /// The actions after it, none of which was begun.
    pub fn later(&self) -> impl Iterator<Item = T::Action> + Clone + use<T> {
        actions(self.later)
    }
}

impl<T: Tasks> fmt::Debug for Unfinished<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Unfinished({:?})", self.event)?;
        f.debug_list().entries(self.action).entries(self.later()).finish()
    }
}

struct AtAction<A>(Option<A>);

impl<A: Symbol> fmt::Display for AtAction<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |action| write!(f, " at action {}", Quoted(action.name())))
    }
}
