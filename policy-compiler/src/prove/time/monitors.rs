//! The claims without a duration whose searches differ in time: they follow a monitor, or ask for a way.

use super::clockwork::Clockwork;
use super::reached::Reached;
use super::schedule::{Coda, schedule};
use super::search::{Reading, ZoneSearch};
use super::ways::{Destination, Ways};
use crate::model::{StateId, Step};
use crate::prove::zone::Zone;
use crate::prove::{Counterexample, Prover, Verdict};
use crate::resolve::monitor::{Monitor, RunLetter};
use crate::settings::{Budget, Budgeted};

/// The counterexample of a state in which nothing may be owed, whatever the time. It is given the way there.
type Unmet<'a> = &'a dyn Fn(StateId, &dyn Fn() -> Vec<Step>) -> Option<Counterexample>;

/// A run that breaks a property of `requires` or `never`, and the letter that does it.
pub(in crate::prove) fn violation(
    clockwork: &Clockwork<'_>,
    monitor: &Monitor,
    budget: &mut Budget,
) -> Budgeted<Option<(Vec<Step>, RunLetter)>> {
    let chart = clockwork.chart;
    let mut search = ZoneSearch::new(clockwork, None, budget)?;
    for start in chart.starts() {
        match monitor.step(monitor.permits_at_start(), None, chart.start_proposals(start)) {
            Ok(permitted) => search.add_start(clockwork, start, Reading::of(permitted), budget)?,
            Err(letter) => return Ok(Some((start.run(), letter))),
        }
    }
    while let Some(node) = search.dequeue() {
        let permitted = search.nodes[node].reading.permitted;
        for (step, moments) in search.moves(clockwork, node, budget)?.iter() {
            match monitor.step(permitted, chart.event_of(step), chart.proposals(step)) {
                Ok(permitted) => search.visit(clockwork, node, (step, moments), Reading::of(permitted), budget)?,
                Err(letter) => return Ok(Some(([search.trace(node), vec![*step]].concat(), letter))),
            }
        }
    }
    Ok(None)
}

/// For each state, whether a way leads to `destination` from all its moments at which no timer is due.
pub(in crate::prove) fn states_with_a_way(
    (clockwork, reached): (&Clockwork<'_>, &Reached),
    destination: &Destination<'_>,
    budget: &mut Budget,
) -> Budgeted<Vec<bool>> {
    let ways = Ways::new(clockwork, reached, destination, budget)?;
    let mut has_a_way = vec![true; clockwork.chart.states.len()];
    for node in &reached.search.nodes {
        has_a_way[node.state.index()] &= ways.dead_end_in(node, budget)?.is_none();
    }
    Ok(has_a_way)
}

impl Prover<'_> {
    /// A run to a moment in one of the states where the claim `applies`, from which time leaves no way.
    pub(in crate::prove) fn dead_end_in_time(
        &self,
        (clockwork, reached): (&Clockwork<'_>, &Reached),
        destination: &Destination<'_>,
        applies: &[bool],
        budget: &mut Budget,
    ) -> Verdict {
        let ways = Ways::new(clockwork, reached, destination, budget)?;
        for (number, node) in reached.search.nodes.iter().enumerate().filter(|(_, it)| applies[it.state.index()]) {
            if let Some(moments) = ways.dead_end_in(node, budget)? {
                return self.starved(clockwork, &reached.search, (number, &moments), "leads to it", budget);
            }
        }
        Ok(None)
    }

    pub(in crate::prove) fn unmet_in_time(
        &self,
        (clockwork, reached): (&Clockwork<'_>, &Reached),
        monitor: &Monitor,
        unmet: Unmet<'_>,
        budget: &mut Budget,
    ) -> Verdict {
        let chart = self.chart;
        let destination = Destination {
            met: &vec![false; chart.states.len()],
            is_met_by: &|_, step| monitor.owed().first_in(chart.event_of(step), chart.proposals(step)).is_some(),
            may_use: &|_, _| true,
        };
        let ways = Ways::new(clockwork, reached, &destination, budget)?;
        let after = |settled, event, actions| Reading::of(matches!(monitor.step(settled, event, actions), Ok(true)));
        let mut search = ZoneSearch::new(clockwork, None, budget)?;
        for start in chart.starts() {
            let reading = after(monitor.permits_at_start(), None, chart.start_proposals(start));
            search.add_start(clockwork, start, reading, budget)?;
        }
        while let Some(node) = search.dequeue() {
            let settled = search.nodes[node].reading.permitted;
            if !settled {
                if let Some(found) = unmet(search.nodes[node].state, &|| search.trace(node)) {
                    return Ok(Some(found));
                } else if let Some(moments) = ways.dead_end_in(&search.nodes[node], budget)? {
                    return self.starved(clockwork, &search, (node, &moments), "meets the open obligation", budget);
                }
            }
            for (step, moments) in search.moves(clockwork, node, budget)?.iter() {
                let reading = after(settled, chart.event_of(step), chart.proposals(step));
                search.visit(clockwork, node, (step, moments), reading, budget)?;
            }
        }
        Ok(None)
    }

    /// The run to these moments of a node, from which no run does the `deed`.
    fn starved(
        &self,
        clockwork: &Clockwork<'_>,
        search: &ZoneSearch,
        (node, moments): (usize, &Zone),
        deed: &str,
        budget: &mut Budget,
    ) -> Verdict {
        let run = self.chart.letters(&search.trace(node));
        let coda = Coda { waits: true, constraints: moments.constraints(), ..Coda::default() };
        let schedule = schedule(clockwork, &run, &coda, budget)?;
        let place = self.subject.describe(search.nodes[node].state);
        let cause = format!(
            "this counterexample ends in {place}, and no run {deed} from there while timers fire in the order of their deadlines"
        );
        let help = "see which timer comes first there, and whether it stops or restarts the one that the way needs";
        Ok(Some(Counterexample { help, schedule, ..Counterexample::handled(run, cause) }))
    }
}
