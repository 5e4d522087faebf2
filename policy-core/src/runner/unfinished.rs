//! A step that was interrupted.

use core::fmt;

use crate::__private::runner::{Tasks, actions};
use crate::Symbol;
use crate::symbol::Quoted;

/// The part of a step that has not been carried out, since an action failed, its future was dropped, or a
/// method panicked.
#[derive(Clone, Copy)]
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

impl<T: Tasks> fmt::Display for Unfinished<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a step is unfinished")?;
        if let Some(action) = self.action {
            write!(f, " at action {}", Quoted(action.name()))?;
        }
        f.write_str(": resume or abandon it")
    }
}

impl<T: Tasks> core::error::Error for Unfinished<T> {}
