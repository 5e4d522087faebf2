//! What a runner keeps for calls and deferred events.

use super::Tasks;
use crate::composite::{Actions, Awaited, Composite, Machine, Statechart};
use crate::runner::NotRestored;

/// Where a runner is among the steps that follow one another at once.
#[derive(Clone, Copy, Debug)]
pub struct FollowUps<Event> {
    /// The outcome or the offer to take next.
    pub next: Option<Event>,
    /// The event whose input these steps have.
    pub lender: Option<Event>,
    /// Whether an outcome has brought a payload in place of that one's.
    pub has_returned_payload: bool,
}

impl<Event> FollowUps<Event> {
    pub const NONE: Self = Self { next: None, lender: None, has_returned_payload: false };
}

#[inline]
pub fn no_tasks<P: Composite>() -> Actions<P> {
    let mut tasks = Actions { list: P::START.1 };
    while tasks.next_task().is_some() {}
    tasks
}

#[inline]
pub fn waiting_call<P: Statechart, Access>(machine: &Machine<P, P::Gate, P::Ask, Access>) -> Option<P::Action> {
    match machine.awaited()? {
        Awaited::Outcome(call) => Some(call),
        Awaited::Offer(_) => None,
    }
}

/// The proofs say that there is room.
#[inline]
pub fn keep<T>(queue: &mut [Option<T>], payload: T) {
    if let Some(free) = queue.iter_mut().find(|place| place.is_none()) {
        *free = Some(payload);
    }
}

#[inline]
pub fn take_oldest<T>(queue: &mut [Option<T>]) -> Option<T> {
    queue.iter_mut().rev().fold(None, |later, place| core::mem::replace(place, later))
}

type NotRestoredOf<P> = NotRestored<<P as Statechart>::State, <P as Composite>::Event, <P as Composite>::Action>;

/// Of the `given` payloads, one for each `event` that the machine keeps.
///
/// # Errors
/// If there are too few.
pub fn kept_payloads<P: Statechart, T, const CAPACITY: usize>(
    machine: &Machine<P>,
    event: P::Event,
    given: [Option<T>; CAPACITY],
) -> Result<[Option<T>; CAPACITY], NotRestoredOf<P>> {
    let count = machine.kept().filter(|&kept| kept == event).count();
    if given.iter().flatten().count() < count {
        return Err(NotRestored::MissingPayload(event));
    }
    let mut payloads = given.into_iter().flatten().take(count);
    Ok(core::array::from_fn(|_| payloads.next()))
}
