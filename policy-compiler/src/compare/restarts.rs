//! Finds a step that starts a timer in only one of two versions. Their traces do not show that, but their clocks do.

use std::collections::BTreeSet;

use super::pairs::Pairs;
use super::system::sides::narrowed;
use super::translation::Translation;
use crate::diagnostic::{Diagnostic, Trace};
use crate::model::kinds::Model;
use crate::model::{Chart, StateId, Step};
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
pub fn restart(old: &Model, new: &Model, translation: &Translation) -> Result<Option<Restart>, Diagnostic> {
    let mut budget = Budget::for_comparing();
    budget.widen();
    let new_machines = timed_machines(new, &Translation::default());
    for (before, timers) in timed_machines(old, translation) {
        for (now, others) in new_machines.iter().filter(|(_, others)| !timers.is_disjoint(others)) {
            // Each other timer is compared with the rule that has it.
            if let Some(found) = search(before, now, &(&timers & others), translation, &mut budget)? {
                return Ok(Some(found));
            }
        }
    }
    Ok(None)
}

/// The charts that have timers, each with the new names of those.
fn timed_machines<'a>(model: &'a Model, translation: &Translation) -> Vec<(&'a Chart, BTreeSet<String>)> {
    let timed = model.charts().into_iter().filter(|chart| !chart.timers().is_empty());
    let names =
        |chart: &Chart| new_names(chart.timers().iter().map(|timer| chart.event_name(timer.event)), translation);
    timed.map(|chart| (chart, names(chart))).collect()
}

fn new_names<'a>(events: impl Iterator<Item = &'a str>, translation: &Translation) -> BTreeSet<String> {
    let renamed = |event: &str| translation.renames.iter().find(|(old, _)| old == event).map(|(_, new)| new.clone());
    let kept = events.filter(|&event| !translation.drops.iter().any(|dropped| dropped == event));
    kept.map(|event| renamed(event).unwrap_or_else(|| event.to_owned())).collect()
}

fn search(
    old: &Chart,
    new: &Chart,
    timers: &BTreeSet<String>,
    translation: &Translation,
    budget: &mut Budget,
) -> Result<Option<Restart>, Diagnostic> {
    let mut pairs = Pairs::new(old, new, &narrowed(translation, old, new), None)?;
    while let Some(next) = pairs.found.dequeue() {
        let (old_state, new_state) = pairs.states(next);
        for paired in pairs.steps(next, budget)? {
            // A rule that does not receive an event starts nothing on it.
            let known = pairs.knows(paired);
            if (0..2).any(|side| known[side] && paired.sides[side].is_none()) {
                continue;
            }
            if paired.is_dropped {
                pairs.follow(next, paired);
                continue;
            }
            // The old rule may not receive an event that is dropped, and the new one skips it all the same.
            let is_dropped = |step: Step| translation.drops.iter().any(|name| name == new.event_name(step.event));
            if !known[0] && paired.sides[1].is_some_and(is_dropped) {
                continue;
            }
            let before = new_names(started(old, Some(old_state), paired.sides[0]), translation);
            let now = new_names(started(new, new_state, paired.sides[1]), &Translation::default());
            if let Some(timer) = before.symmetric_difference(&now).find(|&timer| timers.contains(timer)) {
                let run = pairs.alphabet.spell(&pairs.history(next, Some(paired), usize::MAX).1, budget)?;
                return Ok(Some(Restart { timer: timer.clone(), run, is_new: now.contains(timer) }));
            }
            pairs.follow_or_stay(next, paired);
        }
    }
    Ok(None)
}

/// The events of the timers that a step starts.
fn started(chart: &Chart, state: Option<StateId>, step: Option<Step>) -> impl Iterator<Item = &str> {
    let timers = state.zip(step).map_or(&[][..], |(state, step)| chart.timers_started_by(state, &step));
    timers.iter().map(|&timer| chart.event_name(chart.timers()[timer].event))
}
