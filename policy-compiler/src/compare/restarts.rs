//! Finds a run after which two versions give a timer different deadlines. Their traces do not show that, but their clocks do.

use std::collections::BTreeSet;

use super::pairs::Pairs;
use super::system::sides::narrowed;
use super::translation::Translation;
use crate::diagnostic::{Diagnostic, Trace};
use crate::model::kinds::Model;
use crate::model::{Chart, StateId, Step};
use crate::settings::Budget;
use crate::syntax::statechart::Delay;

/// A run whose last step gives a timer another deadline in each version.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restart {
    /// The timer's event.
    pub timer: String,
    /// In a system, the events of the timer's rule alone.
    pub run: Trace,
    /// How the versions differ.
    pub mismatch: Mismatch,
}

/// What two versions do to a timer on one step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// Only the old one starts it.
    OnlyOld,
    /// Only the new one starts it.
    OnlyNew,
    /// They start it with these lengths, as they can if the timers of several states share an event.
    Lengths(Delay, Delay),
}

/// For each chart of a policy, the length of each timer. A lock file's charts do not have those.
pub type Delays = Vec<Vec<Delay>>;

/// One such run, for two policies that handle the same traces. Lengths are compared only if `delays` has the old
/// policy's and the new one's.
///
/// # Errors
/// If the work budget runs out.
pub fn restart(
    old: &Model,
    new: &Model,
    delays: Option<&(Delays, Delays)>,
    translation: &Translation,
) -> Result<Option<Restart>, Diagnostic> {
    let mut budget = Budget::for_comparing();
    budget.widen();
    let new_machines = timed_machines(new, &Translation::default());
    for (old_place, before, timers) in timed_machines(old, translation) {
        for (new_place, now, others) in new_machines.iter().filter(|(.., others)| !timers.is_disjoint(others)) {
            let delays = delays.map(|(old, new)| [&old[old_place][..], &new[*new_place]]);
            // Each other timer is compared with the rule that has it.
            if let Some(found) = search([before, now], delays, &(&timers & others), translation, &mut budget)? {
                return Ok(Some(found));
            }
        }
    }
    Ok(None)
}

/// The charts that have timers, each with its place among all and the new names of those.
fn timed_machines<'a>(model: &'a Model, translation: &Translation) -> Vec<(usize, &'a Chart, BTreeSet<String>)> {
    let timed = model.charts().into_iter().enumerate().filter(|(_, chart)| !chart.timers().is_empty());
    let names =
        |chart: &Chart| new_names(chart.timers().iter().map(|timer| chart.event_name(timer.event)), translation);
    timed.map(|(place, chart)| (place, chart, names(chart))).collect()
}

fn new_names<'a>(events: impl Iterator<Item = &'a str>, translation: &Translation) -> BTreeSet<String> {
    events.filter_map(|event| translation.new_name(event)).map(str::to_owned).collect()
}

fn search(
    [old, new]: [&Chart; 2],
    delays: Option<[&[Delay]; 2]>,
    timers: &BTreeSet<String>,
    translation: &Translation,
    budget: &mut Budget,
) -> Result<Option<Restart>, Diagnostic> {
    let mut pairs = Pairs::new(old, new, &narrowed(translation, old, new), None)?;
    while let Some(next) = pairs.found.dequeue() {
        let (old_state, new_state) = pairs.states(next);
        if let (Some(delays), Some(new_state)) = (delays, new_state)
            && let Some((timer, mismatch)) = other_length([old, new], [old_state, new_state], delays, translation)
        {
            let run = pairs.alphabet.spell(&pairs.history(next, None, usize::MAX).1, budget)?;
            return Ok(Some(Restart { timer, run, mismatch }));
        }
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
            let is_dropped = |step: Step| translation.is_dropped(new.event_name(step.event));
            if !known[0] && paired.sides[1].is_some_and(is_dropped) {
                continue;
            }
            let before = new_names(started(old, Some(old_state), paired.sides[0]), translation);
            let now = new_names(started(new, new_state, paired.sides[1]), &Translation::default());
            if let Some(timer) = before.symmetric_difference(&now).find(|&timer| timers.contains(timer)) {
                let run = pairs.alphabet.spell(&pairs.history(next, Some(paired), usize::MAX).1, budget)?;
                let mismatch = if now.contains(timer) { Mismatch::OnlyNew } else { Mismatch::OnlyOld };
                return Ok(Some(Restart { timer: timer.clone(), run, mismatch }));
            }
            pairs.follow_or_stay(next, paired);
        }
    }
    Ok(None)
}

/// A timer that runs in both states, and not for as long.
fn other_length(
    charts: [&Chart; 2],
    states: [StateId; 2],
    delays: [&[Delay]; 2],
    translation: &Translation,
) -> Option<(String, Mismatch)> {
    let running = |side: usize| {
        let chart = charts[side];
        let named = move |&timer: &usize| (chart.event_name(chart.timers()[timer].event), &delays[side][timer]);
        chart.running_timers(states[side]).iter().map(named)
    };
    running(0).find_map(|(event, before)| {
        let name = translation.new_name(event)?;
        let (_, now) = running(1).find(|&(event, now)| event == name && now != before)?;
        Some((name.to_owned(), Mismatch::Lengths(before.clone(), now.clone())))
    })
}

/// The events of the timers that a step starts.
fn started(chart: &Chart, state: Option<StateId>, step: Option<Step>) -> impl Iterator<Item = &str> {
    let timers = state.zip(step).map_or(&[][..], |(state, step)| chart.timers_started_by(state, &step));
    timers.iter().map(|&timer| chart.event_name(chart.timers()[timer].event))
}
