//! Whether a claim that something can always happen survives blocked steps and failed actions.
//!
//! Every run of the chart stays possible, for a contract may permit and an action may succeed. But only
//! what has no risk can be counted on to go on from there. A failure cuts its step: the letters before the
//! action have happened, and the rest may never. Each search takes a claim that holds without the risks,
//! and its counterexample ends with the step at risk.

use super::reachability::Goal;
use super::time::Destination;
use super::time::monitors::states_with_a_way;
use super::{Counterexample, Ending, Prover, Verdict};
use crate::diagnostic::text::quoted;
use crate::model::condition::Condition;
use crate::model::reach::{can_reach, predecessors};
use crate::model::trace::Letter;
use crate::model::{ActionId, EventId, StateId, Step};
use crate::resolve::claim::{Claim, Reachable};
use crate::resolve::monitor::{Monitor, RunLetter};
use crate::resolve::risks::{Cause, Risk, Risks};
use crate::search::explorer::Explorer;
use crate::settings::{Budget, Budgeted};

const UNTIL_SETTLED: &str = "the runner refuses every event and timer until the program settles the step";
const WHILE_DUE: &str = "the timer stays due, and the runner takes no other event";

impl Prover<'_> {
    pub(super) fn held_up_run(&self, claim: &Claim, risks: &Risks, budget: &mut Budget) -> Verdict {
        budget.spend(16 * self.chart.size() + 2 * Budget::LOOKUP * self.chart.states.len())?;
        match claim {
            Claim::Handles(events, when) => self.held_up_event(events, when, risks, budget),
            Claim::Reachable(reachable) => self.held_up_goal(reachable, risks, budget),
            Claim::Obligation(monitor) => self.held_up_obligation(monitor, risks, budget),
            Claim::Window(window) if window.monitor.relation.is_obligation() => {
                self.held_up_deadline(&window.monitor, risks, budget)
            }
            Claim::Window(window) => self.held_up_ban(&window.monitor, risks, budget),
            _ => Ok(None),
        }
    }

    fn held_up_event(&self, events: &[EventId], when: &Condition, risks: &Risks, budget: &mut Budget) -> Verdict {
        let chart = self.chart;
        let runs = self.runs(budget)?;
        let applies = self.subject.states_where(when, budget)?;
        let states = || runs.nearest_first().filter(|state| applies[state.index()]);
        for state in states() {
            budget.spend(8 * events.len())?;
            for step in events
                .iter()
                .filter(|&&event| runs.allows(state, Some(event)))
                .flat_map(|&event| chart.cell(state, event))
            {
                if let Some(risk) = risks.of(&chart.outputs[step.output])
                    && let Some(answers) =
                        self.subject.witness(when, true, state, &chart.answers[step.answers], budget)?
                {
                    let mut run = chart.letters(&runs.steps_before(state, Some(step.event)));
                    run.push((step.event, answers));
                    let outcome = if risk.cause == Cause::Blocked { "is refused" } else { "is left unfinished" };
                    let event = quoted(chart.event_name(step.event));
                    let effect = format!("{event} {outcome} in {}", self.subject.describe(state));
                    return Ok(Some(self.held_up(run, risk, &effect)));
                }
            }
        }
        if let Some((state, (timer, risk))) = states().find_map(|it| Some((it, risks.blocked_timer(chart, it)?))) {
            let run = chart.letters(&[runs.steps_to(state), vec![timer]].concat());
            return Ok(Some(self.held_up(run, risk, &format!("{WHILE_DUE} in {}", self.subject.describe(state)))));
        }
        self.unfinished_in(&applies, risks, budget)
    }

    fn held_up_goal(&self, reachable: &Reachable, risks: &Risks, budget: &mut Budget) -> Verdict {
        let goal = self.goal(reachable, budget)?;
        let when = reachable.when.as_ref().unwrap_or(&Condition::Always(true));
        let applies = self.subject.states_where(when, budget)?;
        let needs_a_step: Vec<bool> = applies.iter().zip(&goal.met).map(|(&applies, &met)| applies && !met).collect();
        let sure = self.sure_to_reach(&goal, risks, budget)?;
        let runs = self.runs(budget)?;
        let mut states = runs.nearest_first().filter(|&state| !self.chart.is_calling(state));
        match states.find(|state| needs_a_step[state.index()] && !sure[state.index()]) {
            Some(state) => Ok(self.first_risk(runs.steps_to(state), state, &goal, risks)),
            None => self.unfinished_in(&needs_a_step, risks, budget),
        }
    }

    fn held_up_obligation(&self, monitor: &Monitor, risks: &Risks, budget: &mut Budget) -> Verdict {
        let goal = Goal { met: vec![false; self.chart.states.len()], letters: monitor.owed(), by: None };
        let sure = self.sure_to_reach(&goal, risks, budget)?;
        self.held_up_owing(monitor, risks, &sure, &|steps, state| self.first_risk(steps, state, &goal, risks), budget)
    }

    /// A deadline counts on every timer that runs while something is owed, whoever fires it.
    fn held_up_deadline(&self, monitor: &Monitor, risks: &Risks, budget: &mut Budget) -> Verdict {
        let chart = self.chart;
        let mut timers: Vec<EventId> = self.subject.timers().iter().map(|timer| timer.event).collect();
        timers.sort_unstable();
        let risks = &Risks { timers, ..risks.clone() };
        let sure: Vec<bool> = risks.stuck_states(chart).into_iter().map(|is_stuck| !is_stuck).collect();
        let blocked = |steps: Vec<Step>, state: StateId| {
            let (timer, risk) = risks.blocked_timer(chart, state)?;
            Some(self.held_up(chart.letters(&[steps, vec![timer]].concat()), risk, WHILE_DUE))
        };
        self.held_up_owing(monitor, risks, &sure, &blocked, budget)
    }

    /// A ban counts from the step that proposes its Y. After a failure, that action runs later.
    fn held_up_ban(&self, monitor: &Monitor, risks: &Risks, budget: &mut Budget) -> Verdict {
        let failure = |_, actions: &[ActionId]| {
            let last = actions.iter().rposition(|&action| monitor.y.contains(RunLetter::Action(action)))?;
            risks.failure(&actions[..=last])
        };
        let effect = "what the `after` names runs once the step is resumed, and the timers do not wait for that";
        Ok(self.first_failure(&failure, budget)?.map(|(run, _, risk)| self.held_up(run, risk, effect)))
    }

    /// A run in which an action fails while something is owed, or which owes in a state that is not `sure`. `go_on`
    /// takes that one to its risk.
    fn held_up_owing(
        &self,
        monitor: &Monitor,
        risks: &Risks,
        sure: &[bool],
        go_on: &dyn Fn(Vec<Step>, StateId) -> Option<Counterexample>,
        budget: &mut Budget,
    ) -> Verdict {
        let chart = self.chart;
        let runs = self.runs(budget)?;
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
                return Ok(go_on(found.trace(next), state));
            }
            for step in runs.row(chart, state) {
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
        let failure = |target: StateId, actions: &[ActionId]| risks.failure(actions).filter(|_| states[target.index()]);
        Ok(self.first_failure(&failure, budget)?.map(|(run, target, risk)| {
            self.held_up(
                run,
                risk,
                &format!("the machine is in {}, and {UNTIL_SETTLED}", self.subject.describe(target)),
            )
        }))
    }

    /// The nearest start or step for whose target and actions `failure` gives a risk: its run, and that target.
    fn first_failure(
        &self,
        failure: &dyn Fn(StateId, &[ActionId]) -> Option<Risk>,
        budget: &mut Budget,
    ) -> Budgeted<Option<(Vec<Letter>, StateId, Risk)>> {
        let chart = self.chart;
        for start in chart.starts() {
            if let Some(risk) = failure(start.target, &chart.outputs[start.output]) {
                return Ok(Some((chart.letters(&start.run()), start.target, risk)));
            }
        }
        let runs = self.runs(budget)?;
        for state in runs.nearest_first() {
            for step in runs.row(chart, state) {
                if let Some(risk) = failure(step.target, &chart.outputs[step.output]) {
                    return Ok(Some((chart.letters(&runs.steps_through(state, step)), step.target, risk)));
                }
            }
        }
        Ok(None)
    }

    /// For each state, whether some way from it to the goal has no risk.
    fn sure_to_reach(&self, goal: &Goal<'_>, risks: &Risks, budget: &mut Budget) -> Budgeted<Vec<bool>> {
        let chart = self.chart;
        let stuck = risks.stuck_states(chart);
        let is_taken = |state: StateId, step: &Step| {
            !stuck[state.index()] && self.can_choose(state, step) && risks.block(&chart.outputs[step.output]).is_none()
        };
        let goes_on =
            |state: StateId, step: &Step| is_taken(state, step) && risks.failure(&chart.outputs[step.output]).is_none();
        let has_letter = |state: StateId, step: &Step| {
            let actions = risks.before_failure(&chart.outputs[step.output]);
            goal.may_use(step)
                && is_taken(state, step)
                && goal.letters.first_in(chart.event_of(step), actions).is_some()
        };
        let predecessors = predecessors(chart, &|(state, step)| goal.may_use(step) && goes_on(state, step));
        let sure = can_reach(chart, &predecessors, &|state| {
            goal.met[state.index()] || chart.row(state).iter().any(|step| has_letter(state, step))
        });
        let Some(time) = self.in_time(budget)? else { return Ok(sure) };
        let may_use = |state, step: &Step| (goal.may_use(step) || time.0.is_timer(step.event)) && goes_on(state, step);
        let destination = Destination { met: &goal.met, is_met_by: &has_letter, may_use: &may_use };
        Ok(states_with_a_way(time, &destination, budget)?
            .into_iter()
            .zip(sure)
            .map(|(in_time, sure)| in_time && sure)
            .collect())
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
        let is_at_risk = |state, step: &Step| {
            risks.of(&chart.outputs[step.output]).is_some() || risks.blocked_timer(chart, state).is_some()
        };
        let to_goal = self.shortest_way(from, &|step| goal.may_use(step), &|_, step| {
            goal.met[step.target.index()] || goal.is_met_by(chart, step)
        });
        // That way has no risk only if time rules it out.
        let has_risk = std::iter::once(from)
            .chain(to_goal.iter().map(|step| step.target))
            .zip(&to_goal)
            .any(|(state, step)| is_at_risk(state, step));
        for step in if has_risk { to_goal } else { self.shortest_way(from, &|_| true, &is_at_risk) } {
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

    fn shortest_way(
        &self,
        from: StateId,
        may_use: &dyn Fn(&Step) -> bool,
        is_last: &dyn Fn(StateId, &Step) -> bool,
    ) -> Vec<Step> {
        let chart = self.chart;
        let mut found = Explorer::new(&[from.index()]);
        while let Some(next) = found.dequeue() {
            let state = StateId::new(found.node(next)[0]);
            for step in chart.row(state).iter().filter(|step| may_use(step)) {
                if is_last(state, step) {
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
        Counterexample::new(run, Ending::HeldUp(risk), cause, help)
    }
}
