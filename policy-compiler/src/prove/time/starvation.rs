//! Finds the timers that run and never fire.

use super::clockwork::{Clockwork, Timing};
use super::reached::Reached;
use super::schedule::{Coda, schedule};
use crate::diagnostic::Timeline;
use crate::model::trace::Letter;
use crate::model::{Chart, StateId, Step};
use crate::prove::Subject;
use crate::settings::{Budget, Budgeted};

/// A timer that no run lets fire.
pub(crate) struct Starved {
    pub(crate) timer: usize,
    /// Those that come first. The run ends as the first of them does.
    pub(crate) rivals: Vec<usize>,
    pub(crate) run: Vec<Letter>,
    pub(crate) timeline: Option<Timeline>,
}

pub(crate) fn starved_timers(chart: &Chart, budget: &mut Budget) -> Budgeted<Vec<Starved>> {
    let [first, _, ..] = chart.timers() else { return Ok(Vec::new()) };
    budget.spend(4 * Budget::LOOKUP * chart.states.len())?;
    let timing = Timing { latency: first.leeway.latency, needs_punctual_ways: false };
    let all = Clockwork::new(Subject::Single(chart), timing, &|_| true);
    let bystanders = all.bystanders();
    if !bystanders.contains(&true) {
        return starved_among(&all, &|_| true, budget);
    }
    // A bystander's first beat is soon found, and a long timer is found sooner without all the beats before it.
    let others = Clockwork::new(Subject::Single(chart), timing, &|timer| !bystanders[timer]);
    let mut starved = starved_among(&others, &|_| true, budget)?;
    starved.extend(starved_among(&all, &|timer| bystanders[timer], budget)?);
    Ok(starved)
}

fn starved_among(
    clockwork: &Clockwork<'_>,
    is_suspect: &dyn Fn(usize) -> bool,
    budget: &mut Budget,
) -> Budgeted<Vec<Starved>> {
    let chart = clockwork.chart;
    let mut is_unfired = vec![false; clockwork.timers.len()];
    for &timer in chart.states().flat_map(|state| clockwork.running(state)) {
        is_unfired[timer] = is_suspect(timer);
    }
    if !clockwork.orders_steps || !is_unfired.contains(&true) {
        return Ok(Vec::new());
    }
    let mut note_firing = |state: StateId, event| {
        let timer = clockwork.fired(state, event).map(|variable| clockwork.running(state)[variable - 1]);
        timer.is_some_and(|timer| std::mem::take(&mut is_unfired[timer]) && !is_unfired.contains(&true))
    };
    let reached = Reached::until(clockwork, &mut note_firing, budget)?;
    let mut starved = Vec::new();
    for timer in (0..is_unfired.len()).filter(|&timer| is_unfired[timer]) {
        starved.extend(rivals(clockwork, &reached, timer, budget)?);
    }
    Ok(starved)
}

/// Those whose steps stop or restart `timer`, or if follow-ups do that, all that fire while it runs. There is none if
/// it never starts.
fn rivals(
    clockwork: &Clockwork<'_>,
    reached: &Reached,
    timer: usize,
    budget: &mut Budget,
) -> Budgeted<Option<Starved>> {
    let chart = clockwork.chart;
    let mut firings: Vec<(usize, StateId, &Step)> = Vec::new();
    budget.spend(Budget::LOOKUP * reached.states.len())?;
    for &state in reached.states.iter().filter(|&&state| clockwork.running(state).contains(&timer)) {
        for &rival in clockwork.running(state) {
            let event = clockwork.timers[rival].event;
            budget.spend(Budget::LOOKUP * (1 + chart.cell(state, event).len()))?;
            if reached.allows(state, Some(event)) {
                firings.extend(chart.cell(state, event).iter().map(|step| (rival, state, step)));
            }
        }
    }
    let ends_it = |&(_, state, step): &(usize, StateId, &Step)| {
        !clockwork.running(step.target).contains(&timer) || clockwork.started(state, step).contains(&timer)
    };
    if firings.iter().any(ends_it) {
        firings.retain(ends_it);
    }
    let Some(&(first, state, step)) = firings.first() else { return Ok(None) };
    let mut rivals: Vec<usize> = firings.iter().map(|&(rival, ..)| rival).collect();
    rivals.sort_by_key(|&rival| (rival != first, rival));
    rivals.dedup();
    let run = chart.letters(&[reached.steps_before(state, Some(step.event)), vec![*step]].concat());
    let timeline = schedule(clockwork, &run, &Coda::default(), budget)?.map(|schedule| schedule.timeline);
    Ok(Some(Starved { timer, rivals, run, timeline }))
}
