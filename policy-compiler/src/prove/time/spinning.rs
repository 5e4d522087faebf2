//! Timers that are due as they start can start one another for ever, and a runner takes no event while one is due.

use std::time::Duration;

use crate::model::reach::predecessors;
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
    let sources = predecessors(chart, &|(state, step)| fires_at_once(state, step));
    let mut ways_on = vec![0_usize; sources.len()];
    sources.iter().flatten().for_each(|source| ways_on[source.index()] += 1);
    // Dead ends are taken away until none is left.
    let mut dead_ends: Vec<StateId> = chart.states().filter(|state| ways_on[state.index()] == 0).collect();
    while let Some(state) = dead_ends.pop() {
        for &source in &sources[state.index()] {
            ways_on[source.index()] -= 1;
            dead_ends.extend((ways_on[source.index()] == 0).then_some(source));
        }
    }
    ways_on.iter().any(|&ways| ways > 0)
}
