//! What each kind of composite policy tells the one machine that runs them all.

use core::hash::Hash;

use super::get_or;
use crate::composite::Composite;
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
    const NO_ACTIONS: Self::List;
    /// Whether a contract lists an action of the start.
    const IS_START_GATED: bool;

    /// Changes nothing unless it succeeds.
    fn advance(
        place: &mut Self::Place,
        event: <Self as Composite>::Event,
        ask: impl FnMut(<Self as Composite>::Guard) -> bool,
    ) -> Result<Self::List, Self::Cause>
    where
        Self: Composite;

    fn next_action(list: &mut Self::List) -> Option<<Self as Composite>::Action>
    where
        Self: Composite;

    /// The next thing for a runner to do. `runner::Tasks` says how they are numbered.
    fn next_task(list: &mut Self::List) -> Option<usize>;

    /// The trigger of the same name as `action`, if a contract lists it.
    fn trigger(action: <Self as Composite>::Action) -> Option<<<Self as Composite>::Contract as Contract>::Trigger>
    where
        Self: Composite;

    /// The names that say where a machine is.
    fn names(place: &Self::Place) -> impl Iterator<Item = &'static str> + Clone + use<Self>;

    /// The same for a machine that has refused an event.
    fn names_at(cause: &Self::Cause) -> impl Iterator<Item = &'static str> + Clone + use<Self>;

    /// The indexes of the rules that refused the event of this index.
    #[inline]
    fn refusers(_cause: Self::Cause, _event: usize) -> impl Iterator<Item = usize> + Clone + use<Self> {
        core::iter::empty()
    }

    /// For each rule.
    const MESSAGES: &'static [Option<&'static str>] = &[];

    /// Lends room for the longest snapshot that `restore` opens.
    #[inline]
    fn with_buffer<R>(borrower: impl FnOnce(&mut [u8]) -> R) -> R {
        borrower(&mut [0; crate::SNAPSHOT_LEN])
    }

    /// What `Debug` shows besides.
    fn details(place: &Self::Place) -> Option<&dyn core::fmt::Debug>;

    /// Whether the timer of this index in `TIMERS` runs.
    fn is_running(place: &Self::Place, timer: usize) -> bool;

    /// The indexes of the timers that a step started.
    fn started(list: Self::List) -> impl Iterator<Item = usize> + Clone + use<Self>;

    fn is_accepting(place: &Self::Place) -> bool;

    fn save(place: &Self::Place) -> <Self as Composite>::Snapshot
    where
        Self: Composite;

    fn restore(bytes: &[u8]) -> Result<Self::Place, RestoreError>;
}

/// Little-endian numbers of one width, which is 1, 2, 3, 4 or 8 bytes.
#[derive(Clone, Copy, Debug)]
pub struct Numbers {
    pub width: usize,
    pub bytes: &'static [u8],
}

impl Numbers {
    /// Past the end it is 0.
    #[must_use]
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the width is a constant only at the call")]
    pub const fn get(self, index: usize) -> u64 {
        let bytes = self.bytes;
        u64::from_le_bytes(match self.width {
            1 => [get_or(bytes, index, 0), 0, 0, 0, 0, 0, 0, 0],
            2 => {
                let [a, b] = get_or(bytes.as_chunks().0, index, [0; 2]);
                [a, b, 0, 0, 0, 0, 0, 0]
            }
            3 => {
                let [a, b, c] = get_or(bytes.as_chunks().0, index, [0; 3]);
                [a, b, c, 0, 0, 0, 0, 0]
            }
            4 => {
                let [a, b, c, d] = get_or(bytes.as_chunks().0, index, [0; 4]);
                [a, b, c, d, 0, 0, 0, 0]
            }
            _ => get_or(bytes.as_chunks().0, index, [0; 8]),
        })
    }

    /// For a number that indexes something in memory.
    #[must_use]
    #[inline(always)]
    #[expect(clippy::inline_always, clippy::cast_possible_truncation, reason = "it is less than a length")]
    pub const fn index(self, index: usize) -> usize {
        self.get(index) as usize
    }
}
