//! What a composite policy tells the one machine that runs them all.

use core::fmt::Debug;
use core::hash::Hash;

use super::Composite;
use crate::{Contract, RestoreError};

#[doc(hidden)]
pub trait Engine: Sized {
    /// All that a machine holds.
    type Place: Copy + Eq + Hash + Send + Sync + 'static;
    /// What is left of a step's actions.
    type List: Copy + Send + Sync + 'static;
    /// All that a refusal knows.
    type Cause: Copy + Eq + Hash + Send + Sync + 'static;

    const START: (Self::Place, Self::List);
    /// Whether a contract lists an action of the start.
    const IS_START_GATED: bool;
    /// For each rule.
    const MESSAGES: &'static [Option<&'static str>] = &[];

    /// The trigger of the same name as the action, if a contract lists it.
    #[must_use]
    #[inline]
    fn trigger(_: <Self as Composite>::Action) -> Option<<<Self as Composite>::Contract as Contract>::Trigger>
    where
        Self: Composite,
    {
        None
    }
}

/// The reader of one layout of tables.
#[doc(hidden)]
pub trait Backend<P: Composite> {
    const NO_ACTIONS: P::List;

    /// Changes nothing unless it succeeds.
    fn advance(place: &mut P::Place, event: P::Event, ask: impl FnMut(P::Guard) -> bool) -> Result<P::List, P::Cause>;

    fn next_action(list: &mut P::List) -> Option<P::Action>;

    /// The next thing for a runner to do. `runner::Tasks` says how they are numbered.
    fn next_task(list: &mut P::List) -> Option<usize>;

    /// The indexes of the timers that a step started.
    fn started(list: P::List) -> impl Iterator<Item = usize> + Clone;

    /// Whether the timer of this index in `TIMERS` runs.
    fn is_running(place: &P::Place, timer: usize) -> bool;

    fn is_accepting(place: &P::Place) -> bool;

    /// The names that say where a machine is.
    fn names(place: P::Place) -> impl Iterator<Item = &'static str> + Clone;

    /// What `Debug` shows besides.
    fn details(place: &P::Place) -> Option<&dyn Debug>;

    /// The states that a refusal names.
    fn refusing_states(cause: P::Cause) -> impl Iterator<Item = &'static str> + Clone;

    /// The indexes of the rules that refused the event of this index.
    fn refusing_rules(cause: P::Cause, event: usize) -> impl Iterator<Item = usize> + Clone;

    fn save(place: &P::Place) -> P::Snapshot;

    fn restore(bytes: &[u8]) -> Result<P::Place, RestoreError>;

    /// Lends room for the longest snapshot that `restore` opens.
    fn with_buffer<R>(borrower: impl FnOnce(&mut [u8]) -> R) -> R;
}
