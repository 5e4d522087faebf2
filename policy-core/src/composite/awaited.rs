//! The step that must follow a call, or the end of a deferral.

/// What a machine that is not at rest takes next. It refuses everything else but ignored events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Awaited<Action, Event> {
    /// An outcome of this call, which was the last action of the last step.
    Outcome(Action),
    /// This event, which offers one that was kept.
    Offer(Event),
}
