//! The moments from which some run leads to a goal: a backward pass over zones.
//!
//! A way may wait, and so takes any timer that comes due. It misses no beat. A named duration without a range is as long
//! as the way likes, so its timer comes like an event: following its deadline would add a zone for each length.

use std::collections::VecDeque;
use std::time::Duration;

use super::clockwork::{Clockwork, Shift};
use super::federation::Federation;
use super::reached::Reached;
use super::search::Node;
use crate::model::{StateId, Step};
use crate::prove::zone::{Constraint, NOW, Source, Zone};
use crate::settings::{Budget, Budgeted};

/// Where ways lead, and what they may use.
pub(in crate::prove) struct Destination<'a> {
    /// For each state, whether being there is enough.
    pub(in crate::prove) met: &'a [bool],
    pub(in crate::prove) is_met_by: &'a dyn Fn(StateId, &Step) -> bool,
    pub(in crate::prove) may_use: &'a dyn Fn(StateId, &Step) -> bool,
}

pub(super) struct Ways<'a> {
    clockwork: &'a Clockwork<'a>,
    /// For each state that is reached, a zone around all its moments. Nothing outside it matters.
    hulls: Vec<Option<Zone>>,
    /// For each state, the moments that have a way.
    leading: Vec<Federation>,
    pending: VecDeque<(StateId, Zone)>,
}

impl<'a> Ways<'a> {
    pub(super) fn new(
        clockwork: &'a Clockwork<'a>,
        reached: &Reached,
        destination: &Destination<'_>,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let chart = clockwork.chart;
        budget.spend(8 * chart.size() + 2 * Budget::LOOKUP * chart.states.len())?;
        let leading = vec![Federation::default(); chart.states.len()];
        let mut this = Self { clockwork, hulls: hulls(clockwork, reached, budget)?, leading, pending: VecDeque::new() };
        let mut arrivals: Vec<Vec<(StateId, Step)>> = vec![Vec::new(); chart.states.len()];
        for &state in &reached.states {
            let Some(hull) = this.hulls[state.index()].clone() else { continue };
            if destination.met[state.index()] {
                this.add(state, hull, budget)?;
                continue;
            }
            for step in chart.row(state).iter().filter(|step| reached.allows(state, Some(step.event))) {
                if (destination.is_met_by)(state, step) {
                    this.add_before(state, step, hull.clone(), budget)?;
                } else if (destination.may_use)(state, step) && !clockwork.is_idle(state, step) {
                    arrivals[step.target.index()].push((state, *step));
                }
            }
        }
        while let Some((target, zone)) = this.pending.pop_front() {
            if this.leading[target.index()].has(&zone) {
                for (state, step) in &arrivals[target.index()] {
                    this.step_back(*state, step, &zone, budget)?;
                }
            }
        }
        Ok(this)
    }

    /// Some moments of a node at which no timer is due, and from which no way leads.
    pub(super) fn dead_end_in(&self, node: &Node, budget: &mut Budget) -> Budgeted<Option<Zone>> {
        budget.spend(Zone::cost(node.zone.size()) * node.zone.size())?;
        let quiet = node.zone.clone().with_all(&self.clockwork.quiet(node.state));
        quiet.map_or(Ok(None), |quiet| self.leading[node.state.index()].gap_in(quiet, budget))
    }

    /// Adds the moments of `state` from which `step` leads into `after`.
    fn step_back(&mut self, state: StateId, step: &Step, after: &Zone, budget: &mut Budget) -> Budgeted<()> {
        budget.spend(2 * Budget::LOOKUP)?;
        if self.hulls[state.index()].as_ref().is_some_and(|hull| self.leading[state.index()].has(hull)) {
            return Ok(());
        }
        budget.spend(Zone::cost(after.size()) * (2 + after.size()))?;
        let Shift { guard, sources } = self.clockwork.shifts(state, step).swap_remove(0);
        let mut started = Vec::new();
        let mut inverse = vec![Source::FREE; 1 + self.clockwork.running(state).len()];
        for (variable, source) in sources.iter().enumerate() {
            if variable != NOW && source.variable == NOW {
                started.extend([
                    Constraint::new(variable, NOW, source.ahead),
                    Constraint::new(NOW, variable, source.behind),
                ]);
            } else {
                inverse[source.variable] = Source { variable, ahead: source.behind, behind: source.ahead };
            }
        }
        let before = after.clone().with_all(&started).and_then(|after| after.derived(&inverse).with_all(&guard));
        before.map_or(Ok(()), |moments| self.add_before(state, step, moments, budget))
    }

    /// Adds the moments of `state` from which waiting leads to one of `moments` at which `step` can be taken.
    fn add_before(&mut self, state: StateId, step: &Step, moments: Zone, budget: &mut Budget) -> Budgeted<()> {
        let clockwork = self.clockwork;
        budget.spend(Zone::cost(moments.size()) * 4 * moments.size())?;
        let is_chosen = |variable| is_chosen(clockwork, state, variable);
        let mut guard = match clockwork.fired(state, step.event) {
            Some(fired) if is_chosen(fired) => clockwork.quiet(state),
            _ => clockwork.guard(state, step.event),
        };
        let latency =
            if clockwork.timing.needs_punctual_ways { Some(Duration::ZERO) } else { clockwork.timing.latency };
        guard.extend(clockwork.invariant(state, latency));
        guard.retain(|it| !is_chosen(it.later) && !is_chosen(it.earlier));
        let Some(moments) = moments.with_all(&guard) else { return Ok(()) };
        let moments = if clockwork.rests_in(state) { moments.past() } else { moments };
        let inside = self.hulls[state.index()].as_ref().and_then(|hull| moments.with_all(&hull.constraints()));
        inside.map_or(Ok(()), |inside| self.add(state, inside, budget))
    }

    fn add(&mut self, state: StateId, zone: Zone, budget: &mut Budget) -> Budgeted<()> {
        let grown = self.leading[state.index()].add(zone, budget)?;
        self.pending.extend(grown.map(|grown| (state, grown)));
        Ok(())
    }
}

/// Whether this is the deadline of a named duration without a range.
fn is_chosen(clockwork: &Clockwork<'_>, state: StateId, variable: usize) -> bool {
    variable != NOW && clockwork.timer_at(state, variable).lengths().1.is_none()
}

fn hulls(clockwork: &Clockwork<'_>, reached: &Reached, budget: &mut Budget) -> Budgeted<Vec<Option<Zone>>> {
    let mut hulls: Vec<Option<Zone>> = vec![None; clockwork.chart.states.len()];
    for Node { state, zone, .. } in &reached.search.nodes {
        budget.spend(3 * Zone::cost(zone.size()))?;
        let source = |it| if is_chosen(clockwork, *state, it) { Source::FREE } else { Source::after(it, 0) };
        let zone = zone.derived(&(0..zone.size()).map(source).collect::<Vec<Source>>());
        let hull = &mut hulls[state.index()];
        *hull = Some(hull.as_ref().map_or(zone.clone(), |hull| hull.hull(&zone)));
    }
    Ok(hulls)
}
