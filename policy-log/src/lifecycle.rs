//! Makes one event of an activity that XES records in several, such as `start` and `complete`.
//!
//! An activity counts where it completes. One that starts and never ends counts where it starts, which is known
//! only when its trace ends. So the events from an open `start` on wait here.

use std::collections::VecDeque;

use foldhash::HashMap;

/// The attribute that says what became of an activity.
pub(crate) const TRANSITION: &str = "lifecycle:transition";
/// The transitions of XES's standard model that end an activity without its having been done.
const ABANDONED: [&str; 5] = ["ate_abort", "pi_abort", "withdraw", "autoskip", "manualskip"];
/// Those that neither begin nor end the work.
const BETWEEN: [&str; 5] = ["schedule", "assign", "reassign", "suspend", "resume"];

enum Slot<E> {
    Open(E),
    Counts(E),
    Ended,
}

pub(crate) struct Lifecycle<E> {
    waiting: VecDeque<Slot<E>>,
    /// How many have left `waiting`.
    left: usize,
    /// For each activity, the numbers of its open starts, the oldest first.
    open: HashMap<Vec<String>, VecDeque<usize>>,
}

impl<E> Lifecycle<E> {
    pub(crate) fn new() -> Self {
        Self { waiting: VecDeque::new(), left: 0, open: HashMap::default() }
    }

    /// Adds an event that counts as it stands.
    pub(crate) fn push(&mut self, event: E) {
        self.waiting.push_back(Slot::Counts(event));
    }

    /// Adds a transition of an activity. One outside the standard model counts as it stands.
    pub(crate) fn push_transition(&mut self, event: E, transition: &str, activity: Vec<String>) {
        let is = |name: &&str| transition.eq_ignore_ascii_case(name);
        if is(&"start") {
            self.open.entry(activity).or_default().push_back(self.left + self.waiting.len());
            return self.waiting.push_back(Slot::Open(event));
        }
        let is_abandoned = ABANDONED.iter().any(is);
        if (is(&"complete") || is_abandoned)
            && let Some(start) = self.open.get_mut(&activity).and_then(VecDeque::pop_front)
        {
            self.waiting[start - self.left] = Slot::Ended;
        }
        if !is_abandoned && !BETWEEN.iter().any(is) {
            self.push(event);
        }
    }

    /// The next event that is known to count. At the end of a trace, each open start does.
    pub(crate) fn pop(&mut self, is_at_end: bool) -> Option<E> {
        if is_at_end {
            self.open.clear();
        }
        while is_at_end || !matches!(self.waiting.front()?, Slot::Open(_)) {
            let slot = self.waiting.pop_front()?;
            self.left += 1;
            if let Slot::Open(event) | Slot::Counts(event) = slot {
                return Some(event);
            }
        }
        None
    }
}
