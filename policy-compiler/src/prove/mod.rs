//! What holds in every run of a policy.

mod conditions;
mod held_up;
mod obligation;
pub(crate) mod progress;
mod reachability;
pub(crate) mod rehearsal;
mod safety;
mod subject;
pub(crate) mod system;
pub(crate) mod vacuity;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use thiserror::Error;

pub(crate) use self::subject::Subject;
use crate::chart::trace::{Letter, Traces};
use crate::chart::{Chart, EventId, StateId};
use crate::diagnostic::text::quoted;
use crate::resolve::claim::Claim;
use crate::resolve::monitor::RunLetter;
use crate::resolve::risks::Risk;
use crate::settings::{Budget, Budgeted, OutOfBudget};

/// Answers questions about all runs, exactly.
pub(crate) trait Judge {
    fn refute(&self, claim: &Claim, budget: &mut Budget) -> Verdict;
    /// Whether some run has the letter.
    fn has(&self, letter: RunLetter, budget: &mut Budget) -> Budgeted<bool>;
}

/// Checks the claims about one chart.
pub(crate) struct Prover<'a> {
    subject: &'a Subject<'a>,
    chart: &'a Chart,
    /// These are found when a claim first needs them, and kept for the others.
    predecessors: OnceCell<Vec<Vec<StateId>>>,
    traces: OnceCell<Traces>,
    seen: OnceCell<Seen>,
}

/// For each event and each action, whether a run has it.
pub(crate) struct Seen([Vec<bool>; 2]);

impl Seen {
    fn none(chart: &Chart) -> Self {
        Self([vec![false; chart.events.len()], vec![false; chart.actions.len()]])
    }

    fn mark(&mut self, letter: RunLetter) {
        match letter {
            RunLetter::Event(event) => self.0[0][event.index()] = true,
            RunLetter::Action(action) => self.0[1][action.index()] = true,
        }
    }

    fn has(&self, letter: RunLetter) -> bool {
        match letter {
            RunLetter::Event(event) => self.0[0][event.index()],
            RunLetter::Action(action) => self.0[1][action.index()],
        }
    }
}

/// A shortest run that refutes a claim.
pub(crate) struct Counterexample {
    pub(crate) run: Vec<Letter>,
    pub(crate) ending: Ending,
    pub(crate) cause: String,
    pub(crate) help: &'static str,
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

const REFUSE_THE_RUN: &str = "make the policy refuse this run, or correct the assertion";

impl Judge for Prover<'_> {
    fn refute(&self, claim: &Claim, budget: &mut Budget) -> Verdict {
        budget.spend(10 * Budget::LOOKUP + (self.chart.events.len() + self.chart.actions.len()) / 8)?;
        match claim {
            Claim::Safety(monitor) => self.unsafe_run(monitor, budget),
            Claim::Obligation(monitor) => self.run_in_debt(monitor, budget),
            Claim::Reachable(reachable) => self.hopeless_run(reachable, budget),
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
            let mut seen = Seen::none(self.chart);
            for step in &self.chart.steps {
                seen.mark(RunLetter::Event(step.event));
            }
            for output in self.chart.used_outputs() {
                for &action in output {
                    seen.mark(RunLetter::Action(action));
                }
            }
            seen
        });
        Ok(seen.has(letter))
    }
}

impl<'a> Prover<'a> {
    pub(crate) fn new(subject: &'a Subject<'a>) -> Self {
        Self {
            subject,
            chart: subject.chart,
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
        let who = if run.is_empty() { "the start" } else { "the last step of this shortest counterexample" };
        match letter {
            RunLetter::Event(event) => format!("{who} handles {}", quoted(self.chart.event_name(event))),
            RunLetter::Action(action) => format!("{who} proposes {}", quoted(self.chart.action_name(action))),
        }
    }
}

/// What a proof of this claim takes for granted.
pub(crate) fn assumption(chart: &Chart, claim: &Claim) -> Option<&'static str> {
    let by = match claim {
        Claim::Reachable(reachable) => reachable.by.as_ref(),
        Claim::Obligation(_) => None,
        _ => return None,
    };
    let usable = |event: EventId| by.is_none_or(|by| by[event.index()]);
    match (!chart.guards.is_empty(), chart.events().any(|event| chart.is_timer(event) && usable(event))) {
        (true, true) => Some("for some answers of the guards and some order of the timers"),
        (true, false) => Some("for some answers of the guards"),
        (false, true) => Some("for some order of the timers"),
        (false, false) => None,
    }
}
