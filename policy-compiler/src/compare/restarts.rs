//! Finds a step that starts a timer in only one of two versions. Their traces do not show that, but their clocks do.

use std::collections::BTreeSet;

use super::pairs::Pairs;
use super::system::sides::narrowed;
use super::translation::Translation;
use crate::chart::{Chart, StateId, Step};
use crate::diagnostic::{Diagnostic, Trace};
use crate::settings::Budget;

/// A run whose last step starts a timer in one version alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restart {
    /// The timer's event.
    pub timer: String,
    /// In a system, the events of the timer's rule alone.
    pub run: Trace,
    /// Whether it is the new version that starts it.
    pub is_new: bool,
}

/// One such run, for two policies that handle the same traces.
///
/// # Errors
/// If the work budget runs out.
pub fn restart(old: &Chart, new: &Chart, translation: &Translation) -> Result<Option<Restart>, Diagnostic> {
    let mut budget = Budget::for_comparing();
    budget.widen();
    let new_machines = timed_machines(new, &Translation::default());
    for (before, timers) in timed_machines(old, translation) {
        for (now, _) in new_machines.iter().filter(|(_, others)| !timers.is_disjoint(others)) {
            if let Some(found) = search(before, now, &narrowed(translation, before, now), &mut budget)? {
                return Ok(Some(found));
            }
        }
    }
    Ok(None)
}

/// The statechart itself or a system's rules, each with the new names of its timers.
fn timed_machines<'a>(chart: &'a Chart, translation: &Translation) -> Vec<(&'a Chart, BTreeSet<String>)> {
    let machines = chart.system().map_or(vec![chart], |system| system.members.iter().map(|it| &it.chart).collect());
    let timed = |machine: &'a Chart| {
        let timers = machine.statechart()?.timers().iter().map(|timer| machine.event_name(timer.event));
        Some((machine, new_names(timers, translation)))
    };
    machines.into_iter().filter_map(timed).collect()
}

fn new_names<'a>(events: impl Iterator<Item = &'a str>, translation: &Translation) -> BTreeSet<String> {
    let renamed = |event: &str| translation.renames.iter().find(|(old, _)| old == event).map(|(_, new)| new.clone());
    let kept = events.filter(|&event| !translation.drops.iter().any(|dropped| dropped == event));
    kept.map(|event| renamed(event).unwrap_or_else(|| event.to_owned())).collect()
}

fn search(
    old: &Chart,
    new: &Chart,
    translation: &Translation,
    budget: &mut Budget,
) -> Result<Option<Restart>, Diagnostic> {
    let mut pairs = Pairs::new(old, new, translation, [old.start, new.start])?;
    let mut next = 0;
    while next < pairs.found.len() {
        let (old_state, new_state) = pairs.states(next);
        for joint in pairs.steps(next, budget)? {
            // A rule that does not receive an event starts nothing on it.
            let known = pairs.knows(joint);
            if joint.is_dropped || (0..2).any(|side| known[side] && joint.sides[side].is_none()) {
                continue;
            }
            let before = new_names(started(old, Some(old_state), joint.sides[0]), translation);
            let now = new_names(started(new, new_state, joint.sides[1]), &Translation::default());
            if let Some(timer) = before.symmetric_difference(&now).next() {
                let run = pairs.names().spell(&pairs.history(next, Some(joint), usize::MAX).1, budget)?;
                return Ok(Some(Restart { timer: timer.clone(), run, is_new: now.contains(timer) }));
            }
            if joint.sides[1].is_some() {
                pairs.follow(next, joint);
            }
        }
        next += 1;
    }
    Ok(None)
}

/// The events of the timers that a step starts.
fn started(chart: &Chart, state: Option<StateId>, step: Option<Step>) -> impl Iterator<Item = &str> {
    let timers = chart.statechart().zip(state.zip(step)).and_then(|(nested, (state, step))| {
        let at = chart.cell_range(state, step.event).find(|&at| chart.steps[at] == step)?;
        Some(nested.folded().lists[nested.step_lists[at]].timers.iter().map(|&timer| nested.timers()[timer].event))
    });
    timers.into_iter().flatten().map(|event| chart.event_name(event))
}
