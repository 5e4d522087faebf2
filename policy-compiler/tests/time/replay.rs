//! Replays a counterexample on the model, to the nanosecond.

use std::time::Duration;

use policy_compiler::Diagnostic;

use crate::model::MS;
use crate::model::chart::{Chart, Trigger};
use crate::model::claims::Claim;
use crate::model::world::{Letter, World};

fn nanos(time: Duration) -> i64 {
    time.as_nanos().try_into().unwrap()
}

/// Whether the trace of `error` is a run that breaks `claim`. It need only be a run if the claim asks for a way.
pub fn breaks(chart: &Chart, claim: Claim, error: &Diagnostic) -> bool {
    let timeline = error.timeline().unwrap();
    let length = |events: usize, row: usize| {
        let given = timeline.lengths.iter().find(|(after, timer, _)| *after == events && *timer == format!("t{row}"));
        let length = given.map_or(i64::MAX / 2, |&(.., length)| nanos(length));
        if let Trigger::Between(least, most) = chart.rows[row].trigger {
            assert!((least * MS..=most * MS).contains(&length));
        }
        length
    };
    let latency = chart.latency.map(|latency| latency * MS);
    let mut world = World::start(chart, &mut |row| length(0, row));
    let mut watch = None;
    let mut gap = None;
    let mut now = 0;
    let events = error.trace().unwrap();
    for (at, time) in timeline.times.iter().copied().chain(timeline.end).map(nanos).enumerate() {
        let Some(later) = world.after_waiting(time - now, latency).filter(|_| time >= now) else { return false };
        (world, watch, now) = (later, claim.wait(watch, time - now), time);
        let is_refused = matches!(claim, Claim::Handles(..)) && at + 1 == events.len();
        let Some(event) = events.get(at).filter(|_| !is_refused) else { break };
        let step = world.step(chart, Letter::named(event), &mut |row| length(at + 1, row));
        let Some((next, letters)) = step else { return false };
        (world, gap) = (next, claim.read(&mut watch, &letters));
    }
    claim.asks_for_a_way() || gap.is_some_and(|gap| claim.is_broken_by(gap)) || claim.is_broken_in(chart, &world, watch)
}
