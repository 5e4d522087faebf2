//! Finds proofs that say nothing: the claim holds because what it is about never happens.

use super::{Counterexample, ModelChecker, Prover, Verdict};
use crate::model::{EventId, Step};
use crate::resolve::claim::{Claim, Reachable, Window};
use crate::resolve::monitor::{Letters, Monitor, RunLetter};
use crate::settings::{Budget, Budgeted};
use crate::syntax::tree::Relation;

#[derive(Clone, Copy)]
pub(crate) enum Vacuity {
    NoX,
    NoY,
    /// Z always follows Y in the same step.
    Lifted,
    NoSuchState,
}

impl Vacuity {
    /// What follows "only because".
    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::NoX => "what it restricts never occurs",
            Self::NoY => "what its `after` names never occurs",
            Self::Lifted => "what its `until` names always comes in the same step",
            Self::NoSuchState => "its `if` is never true",
        }
    }
}

/// Why a claim that holds is empty, if it is.
pub(crate) fn vacuity(claim: &Claim, checker: &dyn ModelChecker, budget: &mut Budget) -> Budgeted<Option<Vacuity>> {
    Ok(match claim {
        Claim::Safety(Monitor { relation: Relation::Never, .. }) => None,
        Claim::Window(Window { monitor, .. }) => vacuity(&Claim::Safety(monitor.clone()), checker, budget)?,
        Claim::Safety(Monitor { x, .. })
        | Claim::Obligation(Monitor { x, .. })
        | Claim::OnlyIf(x, _)
        | Claim::Ensures(x, _)
            if !occurs(x, checker, budget)? =>
        {
            Some(Vacuity::NoX)
        }
        Claim::Safety(monitor) if monitor.relation == Relation::After => {
            if occurs(&monitor.y, checker, budget)? {
                // Only an action can follow a letter in its step.
                let may_lift = monitor.z.members().iter().any(|letter| matches!(letter, RunLetter::Action(_)));
                (may_lift && checker.refute(&Claim::Lifted(monitor.clone()), budget)?.is_none())
                    .then_some(Vacuity::Lifted)
            } else {
                Some(Vacuity::NoY)
            }
        }
        Claim::Handles(_, when) | Claim::Reachable(Reachable { when: Some(when), .. }) => {
            checker.refute(&Claim::Nowhere(when.clone()), budget)?.is_none().then_some(Vacuity::NoSuchState)
        }
        _ => None,
    })
}

fn occurs(letters: &Letters, checker: &dyn ModelChecker, budget: &mut Budget) -> Budgeted<bool> {
    for letter in letters.members() {
        if checker.has(letter, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Prover<'_> {
    /// A run in which a Y outlasts its step, or shares it with an X, so that the order within the step matters.
    pub(super) fn forbidding_run(&self, monitor: &Monitor, budget: &mut Budget) -> Verdict {
        let chart = self.chart;
        let forbids = |event: Option<EventId>, output: usize| {
            let actions = &chart.outputs[output];
            let shares = actions.len() > 1 && monitor.x.first_in(None, actions).is_some();
            monitor.y.first_in(event, actions).is_some()
                && (shares || !matches!(monitor.step(true, event, actions), Ok(true)))
        };
        let found = |steps: &[Step]| Ok(Some(Counterexample::handled(chart.letters(steps), String::new())));
        if let Some(start) = chart.starts().into_iter().find(|start| forbids(None, start.output)) {
            return found(&start.run());
        }
        let runs = self.runs(budget)?;
        for state in runs.nearest_first() {
            budget.spend(Budget::LOOKUP + 6 * chart.size() / chart.states.len())?;
            if let Some(step) = runs.row(chart, state).find(|step| forbids(chart.event_of(step), step.output)) {
                return found(&runs.steps_through(state, step));
            }
        }
        Ok(None)
    }
}
