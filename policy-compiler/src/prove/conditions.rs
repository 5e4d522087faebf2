//! Claims about single states and steps. Looking at the nearest states first gives a shortest counterexample.

use super::{Counterexample, Ending, Prover, Verdict};
use crate::diagnostic::text::quoted;
use crate::model::EventId;
use crate::model::answers::{Answer, gaps};
use crate::model::condition::Condition;
use crate::resolve::monitor::Letters;
use crate::settings::Budget;

/// When a condition about a step is judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Before,
    After,
}

impl Prover<'_> {
    /// `always handles`
    pub(super) fn refused_run(&self, events: &[EventId], when: &Condition, budget: &mut Budget) -> Verdict {
        let chart = self.chart;
        let traces = self.traces(budget)?;
        for state in traces.nearest_first() {
            budget.spend(Budget::LOOKUP + 8 * events.len())?;
            for &event in events {
                let cell = chart.cell(state, event);
                if matches!(cell, [step] if step.answers == 0) {
                    continue;
                }
                let handled: Vec<&[Answer]> = cell.iter().map(|step| &chart.answers[step.answers][..]).collect();
                for refused in gaps(&[], &handled, budget)? {
                    let Some(answers) = self.subject.witness(when, true, state, &refused, budget)? else { continue };
                    let mut run = chart.letters(&traces.steps_to(state));
                    let refusers = self.subject.refusers(state, event, &answers);
                    run.push((event, answers));
                    let event = quoted(chart.event_name(event));
                    let name = self.subject.describe(state);
                    let cause =
                        format!("the last {event} of this shortest counterexample is refused in {name}{refusers}");
                    let help = "handle the event there, or leave that state out with `if`";
                    return Ok(Some(Counterexample { run, ending: Ending::Refused, cause, help }));
                }
            }
        }
        Ok(None)
    }

    /// A run to where `condition` can come to `wanted`. For `always C` that is false.
    pub(super) fn run_to(&self, condition: &Condition, wanted: bool, budget: &mut Budget) -> Verdict {
        let traces = self.traces(budget)?;
        for state in traces.nearest_first() {
            if self.subject.witness(condition, wanted, state, &[], budget)?.is_some() {
                let name = self.subject.describe(state);
                let cause = format!("this shortest counterexample ends in {name}, where the condition is {wanted}");
                return Ok(Some(Counterexample::handled(self.chart.letters(&traces.steps_to(state)), cause)));
            }
        }
        Ok(None)
    }

    /// `X only if C` and `X ensures C`
    pub(super) fn step_outside(
        &self,
        x: &Letters,
        condition: &Condition,
        moment: Moment,
        budget: &mut Budget,
    ) -> Verdict {
        let chart = self.chart;
        let traces = self.traces(budget)?;
        let failure = |run: Vec<_>, letter, why: String| {
            let cause = self.culprit(&run, letter) + &why;
            Ok(Some(Counterexample::handled(run, cause)))
        };
        let ending = |state| format!(" and ends in {}, where the condition is false", self.subject.describe(state));
        if let Some(letter) = x.first_in(None, &chart.outputs[chart.start_output]) {
            if moment == Moment::Before {
                return failure(Vec::new(), letter, ", and no condition holds before the start".to_owned());
            } else if self.subject.witness(condition, false, chart.start, &[], budget)?.is_some() {
                return failure(Vec::new(), letter, ending(chart.start));
            }
        }
        budget.spend(4 * chart.size() + Budget::LOOKUP * chart.states.len())?;
        for state in traces.nearest_first() {
            for step in chart.row(state) {
                let Some(letter) = x.first_in(Some(step.event), &chart.outputs[step.output]) else { continue };
                let judged = if moment == Moment::Before { state } else { step.target };
                let Some(answers) =
                    self.subject.witness(condition, false, judged, &chart.answers[step.answers], budget)?
                else {
                    continue;
                };
                let mut run = chart.letters(&traces.steps_to(state));
                run.push((step.event, answers));
                let began = format!(", and the condition was false when it began in {}", self.subject.describe(state));
                return failure(run, letter, if moment == Moment::Before { began } else { ending(step.target) });
            }
        }
        Ok(None)
    }
}
