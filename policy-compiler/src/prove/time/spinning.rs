//! Timers that are due as they start can start one another for ever, and a runner takes no event while one is due.

use std::time::Duration;

use crate::model::reach::{endless, predecessors};
use crate::model::statechart::hierarchy::Timer;
use crate::model::{Chart, StateId, Step};

/// Whether the chart of a rule has a loop of such timers.
pub(in crate::prove) fn can_spin(chart: &Chart) -> bool {
    let is_instant = |timer: &Timer| timer.lengths().1 == Some(Duration::ZERO);
    if !chart.timers().iter().any(is_instant) {
        return false;
    }
    let fires_at_once = |state: StateId, step: &Step| {
        let mut running = chart.running_timers(state).iter().map(|&timer| &chart.timers()[timer]);
        running.any(|timer| timer.event == step.event && is_instant(timer))
    };
    endless(&predecessors(chart, &|(state, step)| fires_at_once(state, step))).contains(&true)
}
