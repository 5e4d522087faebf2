//! What holds in every run of a policy.

mod conditions;
mod held_up;
pub(crate) mod names;
mod obligation;
pub(crate) mod progress;
mod reachability;
mod safety;
pub(crate) mod simulation;
mod subject;
pub(crate) mod system;
pub(crate) mod vacuity;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use thiserror::Error;

pub(crate) use self::subject::Subject;
use self::system::SystemProver;
use crate::diagnostic::text::quoted;
use crate::model::kinds::Model;
use crate::model::trace::{Letter, Traces};
use crate::model::{Alphabet, Chart, EventId, StateId};
use crate::resolve::claim::Claim;
use crate::resolve::monitor::{Letters, RunLetter};
use crate::resolve::risks::Risk;
use crate::settings::{Budget, Budgeted, OutOfBudget};

/// Answers questions about all runs, exactly.
pub(crate) trait ModelChecker {
    fn refute(&self, claim: &Claim, budget: &mut Budget) -> Verdict;
    /// Whether some run has the letter.
    fn has(&self, letter: RunLetter, budget: &mut Budget) -> Budgeted<bool>;
}

pub(crate) fn checker_of(model: &Model) -> Box<dyn ModelChecker + '_> {
    match model {
        Model::Single(chart) => Box::new(Prover::new(Subject::Single(chart))),
        Model::Product(product) => Box::new(Prover::new(Subject::Product(product))),
        Model::System(system) => Box::new(SystemProver::new(system)),
    }
}

/// Checks the claims about one chart.
pub(crate) struct Prover<'a> {
    subject: Subject<'a>,
    chart: &'a Chart,
    /// These are found when a claim first needs them, and kept for the others.
    predecessors: OnceCell<Vec<Vec<StateId>>>,
    traces: OnceCell<Traces>,
    /// The letters that some run has.
    seen: OnceCell<Letters>,
}

/// A shortest run that refutes a claim.
pub(crate) struct Counterexample {
    pub(crate) run: Vec<Letter>,
    pub(crate) ending: Ending,
    pub(crate) cause: String,
    pub(crate) help: &'static str,
}

impl Counterexample {
    /// One whose last event is handled, and should not have been.
    fn handled(run: Vec<Letter>, cause: String) -> Self {
        Self { run, ending: Ending::Handled, cause, help: "make the policy refuse this run, or correct the assertion" }
    }
}

/// What a counterexample needs of its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Handled,
    /// Its last event is refused.
    Refused,
    /// The run may end there.
    Ended,
    /// Its last step, or else its start, has this risk.
    HeldUp(Risk),
}

/// `Ok(None)` is a proof.
type Verdict = Result<Option<Counterexample>, Undecided>;

/// A claim that was neither proved nor refuted.
#[derive(Debug, Error)]
#[error("{cause}")]
pub(crate) struct Undecided {
    pub(crate) cause: OutOfBudget,
    /// The rules of a system that the proof had taken in by then.
    pub(crate) rules: BTreeSet<usize>,
}

impl From<OutOfBudget> for Undecided {
    fn from(cause: OutOfBudget) -> Self {
        Self { cause, rules: BTreeSet::new() }
    }
}

impl From<Undecided> for OutOfBudget {
    fn from(undecided: Undecided) -> Self {
        undecided.cause
    }
}

impl ModelChecker for Prover<'_> {
    fn refute(&self, claim: &Claim, budget: &mut Budget) -> Verdict {
        budget.spend(10 * Budget::LOOKUP + (self.chart.events.len() + self.chart.actions.len()) / 8)?;
        match claim {
            Claim::Safety(monitor) => self.unsafe_run(monitor, budget),
            Claim::Obligation(monitor) => self.unmet_obligation(monitor, budget),
            Claim::Reachable(reachable) => self.dead_end_run(reachable, budget),
            Claim::Handles(events, when) => self.refused_run(events, when, budget),
            Claim::Always(condition) => self.run_to(condition, false, budget),
            Claim::Nowhere(condition) => self.run_to(condition, true, budget),
            Claim::OnlyIf(x, condition) => self.step_outside(x, condition, conditions::Moment::Before, budget),
            Claim::Ensures(x, condition) => self.step_outside(x, condition, conditions::Moment::After, budget),
            Claim::Despite(claim, risks) => self.held_up_run(claim, risks, budget),
            Claim::Lifted(monitor) => self.forbidding_run(monitor, budget),
        }
    }

    fn has(&self, letter: RunLetter, _: &mut Budget) -> Budgeted<bool> {
        let seen = self.seen.get_or_init(|| {
            let mut seen = Letters::of_none(self.chart);
            for start in self.chart.starts() {
                seen.add(None, self.chart.start_proposals(start));
            }
            for step in &self.chart.steps {
                seen.add(self.chart.event_of(step), self.chart.proposals(step));
            }
            seen
        });
        Ok(seen.contains(letter))
    }
}

impl<'a> Prover<'a> {
    pub(crate) fn new(subject: Subject<'a>) -> Self {
        Self {
            subject,
            chart: subject.chart(),
            predecessors: OnceCell::new(),
            traces: OnceCell::new(),
            seen: OnceCell::new(),
        }
    }

    fn traces(&self, budget: &mut Budget) -> Budgeted<&Traces> {
        if self.traces.get().is_none() {
            budget.spend(4 * self.chart.size() + 2 * Budget::LOOKUP * self.chart.states.len())?;
        }
        Ok(self.traces.get_or_init(|| self.chart.shortest_traces()))
    }

    /// Such as "the start proposes 'x'", for the letter at fault at the end of a run.
    fn culprit(&self, run: &[Letter], letter: RunLetter) -> String {
        let who =
            if self.chart.is_at_start(run) { "the start" } else { "the last step of this shortest counterexample" };
        format!("{who} {}", self.deed(letter))
    }

    /// Such as "proposes 'x'".
    fn deed(&self, letter: RunLetter) -> String {
        match letter {
            RunLetter::Event(event) => format!("handles {}", quoted(self.chart.event_name(event))),
            RunLetter::Action(action) => format!("proposes {}", quoted(self.chart.action_name(action))),
        }
    }
}

/// What a proof of this claim takes for granted.
pub(crate) fn assumption(alphabet: &Alphabet, claim: &Claim) -> Option<String> {
    let by = match claim {
        Claim::Reachable(reachable) => reachable.by.as_ref(),
        Claim::Obligation(_) => None,
        _ => return None,
    };
    let usable = |event: EventId| by.is_none_or(|by| by[event.index()]);
    let choices = [
        (!alphabet.guards.is_empty(), "some answers of the guards"),
        (alphabet.has_calls(), "some outcomes of the calls"),
        (alphabet.events().any(|event| alphabet.is_timer(event) && usable(event)), "some order of the timers"),
    ];
    let choices: Vec<&str> = choices.into_iter().filter(|&(is_made, _)| is_made).map(|(_, choice)| choice).collect();
    (!choices.is_empty()).then(|| format!("for {}", choices.join(" and ")))
}
