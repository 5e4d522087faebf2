//! Timers. The machine only says which run: the program has the clock.

use core::time::Duration;

use super::machine::MachineOf;
use super::{Actions, Composite};
use crate::__private::Backend;

/// One `after` or `every`. When it is due, step the machine with its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Timer<P: Composite> {
    /// What it sends. No two timers that run at once send the same.
    pub event: P::Event,
    /// How long it runs, from the step that started it.
    pub duration: Delay<P::DelayName>,
    /// Whether it goes on running when it fires. Its next deadline then counts from the last, and no step starts it.
    pub repeats: bool,
}

impl<P: Composite> Timer<P> {
    #[doc(hidden)]
    pub const fn __new(event: P::Event, duration: Delay<P::DelayName>, repeats: bool) -> Self {
        Self { event, duration, repeats }
    }
}

/// How long a timer runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Delay<Name> {
    /// As the policy says.
    Fixed(Duration),
    /// As the program says for this name.
    Named(Name),
}

impl<Name> Delay<Name> {
    /// The duration, if the policy gives it.
    #[must_use]
    pub fn fixed(self) -> Option<Duration> {
        if let Self::Fixed(duration) = self { Some(duration) } else { None }
    }
}

impl<P: Composite, Access> MachineOf<P, Access> {
    /// The timers that run, in the order of the text.
    pub fn timers(&self) -> impl Iterator<Item = Timer<P>> + Clone + use<P, Access> {
        let place = self.place;
        P::TIMERS
            .iter()
            .enumerate()
            .filter(move |&(number, _)| P::Backend::is_running(&place, number))
            .map(|(_, &timer)| timer)
    }
}

impl<P: Composite> Actions<P> {
    /// The timers that the step started, or started again, and that still run.
    pub fn timers(&self) -> impl Iterator<Item = Timer<P>> + Clone + use<P> {
        P::Backend::started(self.list).filter_map(|timer| P::TIMERS.get(timer).copied())
    }
}
