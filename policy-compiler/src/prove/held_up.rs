//! Whether a claim that something can always happen survives blocked steps and failed actions.
//!
//! Every run of the chart stays possible, for a contract may permit and an action may succeed. But only
//! what has no risk can be counted on to go on from there. A failure cuts its step: the letters before the
//! action have happened, and the rest may never. Each search takes a claim that holds without the risks,
//! and its counterexample ends with the step at risk.

use super::reachability::Goal;
use super::{Counterexample, Ending, Prover, Verdict};
use crate::diagnostic::text::quoted;
use crate::model::condition::Condition;
use crate::model::reach::{can_reach, predecessors};
use crate::model::trace::Letter;
use crate::model::{EventId, StateId, Step};
use crate::resolve::claim::{Claim, Reachable};
use crate::resolve::monitor::{Monitor, RunLetter};
use crate::resolve::risks::{Cause, Risk, Risks};
use crate::search::explorer::Explorer;
use crate::settings::Budget;

const UNTIL_SETTLED: &str = "the runner refuses every event and timer until the program settles the step";
const WHILE_DUE: &str = "the timer stays due, and the runner takes no other event";

impl Prover<'_> {
    pub(super) fn held_up_run(&self, claim: &Claim, risks: &Risks, budget: &mut Budget) -> Verdict {
        budget.spend(16 * self.chart.size() + 2 * Budget::LOOKUP * self.chart.states.len())?;
        match claim {
            Claim::Handles(events, when) => self.held_up_event(events, when, risks, budget),
            Claim::Reachable(reachable) => self.held_up_goal(reachable, risks, budget),
            Claim::Obligation(monitor) => self.held_up_obligation(monitor, risks, budget),
            _ => Ok(None),
        }
    }

    fn held_up_event(&self, events: &[EventId], when: &Condition, risks: &Risks, budget: &mut Budget) -> Verdict {
        let chart = self.chart;
        let traces = self.traces(budget)?;
        let applies = self.subject.states_where(when, budget)?;
        let states = || traces.nearest_first().filter(|state| applies[state.index()]);
        for state in states() {
            budget.spend(8 * events.len())?;
            for step in events.iter().flat_map(|&event| chart.cell(state, event)) {
                if let Some(risk) = risks.of(&chart.outputs[step.output])
                    && let Some(answers) =
                        self.subject.witness(when, true, state, &chart.answers[step.answers], budget)?
                {
                    let mut run = chart.letters(&traces.steps_to(state));
                    run.push((step.event, answers));
                    let outcome = if risk.cause == Cause::Blocked { "is refused" } else { "is left unfinished" };
                    let event = quoted(chart.event_name(step.event));
                    let effect = format!("{event} {outcome} in {}", self.subject.describe(state));
                    return Ok(Some(self.held_up(run, risk, &effect)));
                }
            }
        }
        if let Some((state, (timer, risk))) = states().find_map(|it| Some((it, risks.blocked_timer(chart, it)?))) {
            let run = chart.letters(&[traces.steps_to(state), vec![timer]].concat());
            return Ok(Some(self.held_up(run, risk, &format!("{WHILE_DUE} in {}", self.subject.describe(state)))));
        }
        self.unfinished_in(&applies, risks, budget)
    }

    fn held_up_goal(&self, reachable: &Reachable, risks: &Risks, budget: &mut Budget) -> Verdict {
        let goal = self.goal(reachable, budget)?;
        let when = reachable.when.as_ref().unwrap_or(&Condition::Always(true));
        let applies = self.subject.states_where(when, budget)?;
        let needs_a_step: Vec<bool> = applies.iter().zip(&goal.met).map(|(&applies, &met)| applies && !met).collect();
        let sure = self.sure_to_reach(&goal, risks);
        let traces = self.traces(budget)?;
        let mut states = traces.nearest_first().filter(|&state| !self.chart.is_calling(state));
        match states.find(|state| needs_a_step[state.index()] && !sure[state.index()]) {
            Some(state) => Ok(self.first_risk(traces.steps_to(state), state, &goal, risks)),
            None => self.unfinished_in(&needs_a_step, risks, budget),
        }
    }

    fn held_up_obligation(&self, monitor: &Monitor, risks: &Risks, budget: &mut Budget) -> Verdict {
        let chart = self.chart;
        let goal = Goal { met: vec![false; chart.states.len()], letters: monitor.owed(), by: None };
        let sure = self.sure_to_reach(&goal, risks);
        // Whether nothing is owed after a step, or else an action that can fail while something is.
        let after = |settled: bool, event: Option<EventId>, output: usize| {
            let mut settled = event.map_or(settled, |event| monitor.after(settled, RunLetter::Event(event)));
            for &action in &chart.outputs[output] {
                let was_settled = settled;
                settled = monitor.after(settled, RunLetter::Action(action));
                if let Some(risk) = risks.failure(&[action]).filter(|_| !was_settled || !settled) {
                    return Err(risk);
                }
            }
            Ok(usize::from(settled))
        };
        let owing = |steps: &[Step], risk| {
            Ok(Some(self.held_up(chart.letters(steps), risk, &format!("the obligation is open, and {UNTIL_SETTLED}"))))
        };
        let mut found = Explorer::empty();
        for start in chart.starts() {
            match after(monitor.permits_at_start(), None, start.output) {
                Ok(settled) => found.add_root(start.step, &[start.target.index(), settled]),
                Err(risk) => return owing(&start.run(), risk),
            };
        }
        while let Some(next) = found.dequeue() {
            budget.spend(2 * Budget::LOOKUP + 12 * chart.size() / chart.states.len())?;
            let state = StateId::new(found.node(next)[0]);
            let settled = found.node(next)[1] == 1;
            if !settled && !sure[state.index()] {
                return Ok(self.first_risk(found.trace(next), state, &goal, risks));
            }
            for step in chart.row(state) {
                match after(settled, chart.event_of(step), step.output) {
                    Ok(settled) => found.visit(next, *step, &[step.target.index(), settled]),
                    Err(risk) => return owing(&found.trace_through(next, *step), risk),
                };
            }
        }
        Ok(None)
    }

    /// A run whose last step, or whose start, can be left unfinished in one of these states.
    fn unfinished_in(&self, states: &[bool], risks: &Risks, budget: &mut Budget) -> Verdict {
        let chart = self.chart;
        let failure =
            |target: StateId, output: usize| risks.failure(&chart.outputs[output]).filter(|_| states[target.index()]);
        let stopped = |steps: &[Step], target: StateId, risk| {
            let effect = format!("the machine is in {}, and {UNTIL_SETTLED}", self.subject.describe(target));
            Ok(Some(self.held_up(chart.letters(steps), risk, &effect)))
        };
        for start in chart.starts() {
            if let Some(risk) = failure(start.target, start.output) {
                return stopped(&start.run(), start.target, risk);
            }
        }
        let traces = self.traces(budget)?;
        for state in traces.nearest_first() {
            for step in chart.row(state) {
                if let Some(risk) = failure(step.target, step.output) {
                    return stopped(&[traces.steps_to(state), vec![*step]].concat(), step.target, risk);
                }
            }
        }
        Ok(None)
    }

    /// For each state, whether some way from it to the goal has no risk.
    fn sure_to_reach(&self, goal: &Goal<'_>, risks: &Risks) -> Vec<bool> {
        let chart = self.chart;
        let stuck = risks.stuck_states(chart);
        let is_taken = |state: StateId, step: &Step| {
            goal.may_use(step) && !stuck[state.index()] && risks.block(&chart.outputs[step.output]).is_none()
        };
        let predecessors = predecessors(chart, &|(state, step)| {
            is_taken(state, step) && risks.failure(&chart.outputs[step.output]).is_none()
        });
        can_reach(chart, &predecessors, &|state| {
            let has_letter = |step: &Step| {
                let actions = risks.before_failure(&chart.outputs[step.output]);
                is_taken(state, step) && goal.letters.first_in(chart.event_of(step), actions).is_some()
            };
            goal.met[state.index()] || chart.row(state).iter().any(has_letter)
        })
    }

    /// Goes on from `steps`, which lead to `from`, along a shortest way to the goal until its first risk.
    fn first_risk(
        &self,
        mut steps: Vec<Step>,
        from: StateId,
        goal: &Goal<'_>,
        risks: &Risks,
    ) -> Option<Counterexample> {
        let chart = self.chart;
        let no_other_way = format!("from {} no way there is free of such a step", self.subject.describe(from));
        let mut state = from;
        for step in self.shortest_way(from, goal) {
            let own = risks.of(&chart.outputs[step.output]).map(|risk| (step, risk));
            if let Some((last, risk)) = own.or_else(|| risks.blocked_timer(chart, state)) {
                steps.push(last);
                let outcome = match risk.cause {
                    Cause::Blocked if own.is_none() => WHILE_DUE,
                    Cause::Blocked => "the machine does not move",
                    Cause::Failed => UNTIL_SETTLED,
                };
                return Some(self.held_up(chart.letters(&steps), risk, &format!("{outcome}; {no_other_way}")));
            }
            steps.push(step);
            state = step.target;
        }
        None
    }

    fn shortest_way(&self, from: StateId, goal: &Goal<'_>) -> Vec<Step> {
        let chart = self.chart;
        let mut found = Explorer::new(&[from.index()]);
        while let Some(next) = found.dequeue() {
            for step in chart.row(StateId::new(found.node(next)[0])).iter().filter(|step| goal.may_use(step)) {
                if goal.met[step.target.index()] || goal.is_met_by(chart, step) {
                    return found.trace_through(next, *step);
                }
                found.visit(next, *step, &[step.target.index()]);
            }
        }
        Vec::new()
    }

    fn held_up(&self, run: Vec<Letter>, risk: Risk, effect: &str) -> Counterexample {
        let who = if self.chart.is_at_start(&run) { "the start" } else { "the last step of this trace" };
        let action = quoted(self.chart.action_name(risk.action));
        let (event, help) = match risk.cause {
            Cause::Blocked => (
                "the contract blocks it",
                "take the enforced clauses off this action, or give the policy a way that does not propose it",
            ),
            Cause::Failed => (
                "it fails",
                "make this action a `call` with an outcome for the failure, or leave it out of `fallible(..)` and deal with the error in its method",
            ),
        };
        let cause = format!("{who} proposes {action}; if {event}, {effect}");
        Counterexample { run, ending: Ending::HeldUp(risk), cause, help }
    }
}
