//! Which steps of a way time cannot rule out, so that most claims about ways need no zones.
//!
//! Where no timer is due, an event can come at once, and a timer that runs alone can be waited for. Neither leaves a timer
//! due, unless that has no length at all.

use std::time::Duration;

use crate::model::{StateId, Step};
use crate::prove::subject::Subject;

pub(in crate::prove) struct Rivalry {
    /// For each event.
    is_timer: Vec<bool>,
    /// For each state, whether several timers run.
    is_crowded: Vec<bool>,
}

impl Rivalry {
    /// There is none if some timer is due as it starts.
    pub(super) fn new(subject: Subject<'_>) -> Option<Self> {
        let chart = subject.chart();
        let mut is_timer = vec![false; chart.events.len()];
        for timer in subject.timers() {
            is_timer[timer.event.index()] = true;
            if timer.timer.lengths().1 == Some(Duration::ZERO) {
                return None;
            }
        }
        Some(Self {
            is_timer,
            is_crowded: chart.states().map(|state| subject.running_timers(state).len() > 1).collect(),
        })
    }

    pub(in crate::prove) fn is_contested(&self, state: StateId, step: &Step) -> bool {
        self.is_crowded[state.index()] && self.is_timer[step.event.index()]
    }
}
