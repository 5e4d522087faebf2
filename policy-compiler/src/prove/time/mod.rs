//! What holds when timers fire in the order of their deadlines.
//!
//! The chart stays as it is, so snapshots do too. Searches pair its states with zones.

mod clockwork;
mod federation;
pub(super) mod monitors;
pub(super) mod outsiders;
mod reached;
mod rivalry;
mod schedule;
mod search;
mod spinning;
pub(crate) mod starvation;
mod ways;
mod windows;

use std::cell::OnceCell;

pub(super) use self::clockwork::Clockwork;
pub(crate) use self::clockwork::Timing;
pub(super) use self::reached::Reached;
pub(super) use self::rivalry::Rivalry;
pub(crate) use self::schedule::Schedule;
use self::schedule::{Coda, schedule};
pub(super) use self::spinning::can_spin;
pub(super) use self::ways::Destination;
pub(crate) use self::windows::Extent;
use super::{Counterexample, ModelChecker, Prover, Subject, Undecided, Verdict};
use crate::resolve::claim::Claim;
use crate::resolve::monitor::{Letters, RunLetter};
use crate::settings::{Budget, Budgeted};

/// Checks the claims about one chart, in time. It follows as few timers as it can.
pub(super) struct TimedProver<'a> {
    subject: Subject<'a>,
    timing: Timing,
    any_order: Prover<'a>,
    /// The one whose ways take no timer that has a rival.
    cautious: OnceCell<Option<Prover<'a>>>,
    full: OnceCell<Prover<'a>>,
    /// The one that leaves out the bystanders, if there are any, and the letters of their steps.
    coarse: OnceCell<Option<(Prover<'a>, Letters)>>,
}

impl ModelChecker for TimedProver<'_> {
    fn refute(&self, claim: &Claim, budget: &mut Budget) -> Verdict {
        if claim.is_about_order_alone() {
            let Some(mut found) = self.any_order.refute(claim, budget)? else { return Ok(None) };
            add_times(self.full(budget)?, &mut found, budget)?;
            if found.schedule.as_ref().is_some_and(|schedule| schedule.keeps_the_beat) {
                return Ok(Some(found));
            }
        }
        if self.has_sure_ways(claim, budget)? {
            return Ok(None);
        }
        if let Some((coarse, hidden)) = self.coarse(budget)?
            && !claim.letters().into_iter().flat_map(Letters::members).any(|letter| hidden.contains(letter))
        {
            // Only a counterexample needs the beats, so that it can be replayed.
            return match refute_in_time(coarse, claim, budget)? {
                Some(mut found) if !matches!(claim, Claim::Worst(_)) => {
                    refute_in_time(self.full(budget)?, claim, &mut Budget::for_warning()).or_else(|_| {
                        found.cause += "; it leaves out the many beats of each `every` that only proposes actions";
                        Ok(Some(found))
                    })
                }
                verdict => Ok(verdict),
            };
        }
        refute_in_time(self.full(budget)?, claim, budget)
    }

    fn has(&self, letter: RunLetter, budget: &mut Budget) -> Budgeted<bool> {
        match self.coarse(budget)? {
            Some((coarse, _)) => coarse.has(letter, budget),
            None => self.full(budget)?.has(letter, budget),
        }
    }
}

impl<'a> TimedProver<'a> {
    pub(super) fn new(subject: Subject<'a>, timing: Timing) -> Self {
        Self {
            subject,
            timing,
            any_order: Prover::new(subject),
            cautious: OnceCell::new(),
            full: OnceCell::new(),
            coarse: OnceCell::new(),
        }
    }

    /// Whether a claim that asks for a way holds in any order, and by ways that time cannot rule out.
    fn has_sure_ways(&self, claim: &Claim, budget: &mut Budget) -> Budgeted<bool> {
        let plain = if let Claim::Despite(plain, _) = claim { plain } else { claim };
        if !plain.asks_for_a_way() {
            return Ok(false);
        }
        budget.spend(2 * Budget::LOOKUP * self.subject.chart().states.len())?;
        let cautious = || Some(Prover { rivalry: Some(Rivalry::new(self.subject)?), ..Prover::new(self.subject) });
        let Some(prover) = self.cautious.get_or_init(cautious) else { return Ok(false) };
        Ok(prover.refute(plain, budget)?.is_none()
            && (claim.asks_for_a_way() || prover.refute(claim, budget)?.is_none()))
    }

    fn following(&self, is_followed: &dyn Fn(usize) -> bool) -> Prover<'a> {
        Prover { clockwork: Some(Clockwork::new(self.subject, self.timing, is_followed)), ..Prover::new(self.subject) }
    }

    fn full(&self, budget: &mut Budget) -> Budgeted<&Prover<'a>> {
        if self.full.get().is_none() {
            budget.spend(8 * Budget::LOOKUP * self.subject.chart().states.len())?;
        }
        Ok(self.full.get_or_init(|| self.following(&|_| true)))
    }

    fn coarse(&self, budget: &mut Budget) -> Budgeted<&Option<(Prover<'a>, Letters)>> {
        let full = self.full(budget)?;
        Ok(self.coarse.get_or_init(|| {
            let clockwork = full.clockwork.as_ref()?;
            let bystanders = Some(clockwork.bystanders()).filter(|bystanders| bystanders.contains(&true))?;
            let chart = clockwork.chart;
            let mut hidden = Letters::of_none(chart);
            for state in chart.states() {
                for &timer in clockwork.running(state).iter().filter(|&&timer| bystanders[timer]) {
                    for step in chart.cell(state, clockwork.timers[timer].event) {
                        hidden.add(Some(step.event), chart.proposals(step));
                    }
                }
            }
            Some((self.following(&|timer| !bystanders[timer]), hidden))
        }))
    }
}

fn refute_in_time(prover: &Prover<'_>, claim: &Claim, budget: &mut Budget) -> Verdict {
    let timers = || prover.clockwork.as_ref().map_or(Vec::new(), Clockwork::multiplying_timers);
    let verdict = prover.refute(claim, budget).map_err(|undecided| Undecided { timers: timers(), ..undecided })?;
    let Some(mut found) = verdict else { return Ok(None) };
    if prover.order().is_some() {
        // Dropping a zone that another includes can drop the shortest run with it.
        found = found.perhaps_longer();
    }
    if found.schedule.is_none() && !matches!(claim, Claim::Despite(..)) {
        add_times(prover, &mut found, budget)?;
    }
    Ok(Some(found))
}

/// It has none afterwards if time rules it out.
fn add_times(prover: &Prover<'_>, found: &mut Counterexample, budget: &mut Budget) -> Budgeted<()> {
    if let Some(clockwork) = &prover.clockwork {
        found.schedule = schedule(clockwork, &found.run, &Coda::default(), budget)?;
    }
    Ok(())
}
