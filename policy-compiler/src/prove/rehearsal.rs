//! Runs all rules of a system, one event at a time, and tries to clear the way for an event.
//!
//! What it finds is a real run. That it finds none proves nothing.

use crate::chart::answers::{Answer, joined};
use crate::chart::system::{Member, System};
use crate::chart::trace::Letter;
use crate::chart::{ActionId, Chart, EventId, StateId, Step};
use crate::resolve::monitor::Letters;
use crate::search::explorer::Explorer;
use crate::settings::{Budget, Budgeted};

#[derive(Clone)]
pub(crate) struct Rehearsal<'a> {
    chart: &'a Chart,
    system: &'a System,
    pub(crate) states: Vec<StateId>,
    /// Those of the last step.
    pub(crate) actions: Vec<ActionId>,
}

/// The answers that a step was given and those that it chose, or else the members that refuse it.
pub(crate) type Attempt = Result<Vec<Answer>, Vec<(usize, EventId)>>;

/// Sees each step that is taken on the way.
type Watcher<'a> = &'a mut dyn FnMut(EventId, &[ActionId]);

impl<'a> Rehearsal<'a> {
    pub(crate) fn new(chart: &'a Chart, system: &'a System) -> Self {
        Self { chart, system, states: system.start(), actions: chart.start_actions().to_vec() }
    }

    /// A guard without an answer gets the first that lets its rule go on.
    pub(crate) fn step(&mut self, event: EventId, given: &[Answer], budget: &mut Budget) -> Budgeted<Attempt> {
        let receivers = &self.system.receivers[event.index()];
        budget.spend(Budget::LOOKUP * (1 + receivers.len()))?;
        let mut answers = given.to_vec();
        let mut steps = Vec::new();
        let mut refusers = Vec::new();
        for &(number, own) in receivers {
            let member = &self.system.members[number];
            let mut fits = |step: &&Step| {
                step.answers == 0
                    || joined(&answers, &member.answers(step).collect::<Vec<Answer>>())
                        .map(|both| answers = both)
                        .is_some()
            };
            match member.chart.cell(self.states[number], own).iter().find(&mut fits) {
                Some(step) => steps.push((number, step)),
                None => refusers.push((number, own)),
            }
        }
        if !refusers.is_empty() || (receivers.is_empty() && !self.chart.is_ignored(event)) {
            return Ok(Err(refusers));
        }
        self.actions.clear();
        for (member, step) in steps {
            self.states[member] = step.target;
            self.system.members[member].propose(step.output, &mut self.actions);
        }
        Ok(Ok(answers))
    }

    /// Moves the rules that handle `event`, as if the others did too. The run is no longer real then.
    pub(super) fn force(&mut self, event: EventId, given: &[Answer]) {
        for &(number, own) in &self.system.receivers[event.index()] {
            let member = &self.system.members[number];
            let fits = |step: &&Step| member.answers(step).all(|answer| !given.contains(&(answer ^ 1)));
            if let Some(step) = member.chart.cell(self.states[number], own).iter().find(fits) {
                self.states[number] = step.target;
            }
        }
    }

    /// Takes `event`, after whatever each refusing rule asks for first, and so on. No `banned` letter is used.
    pub(super) fn reach(
        &mut self,
        goal: Letter,
        banned: Option<&Letters>,
        watcher: Watcher<'_>,
        budget: &mut Budget,
    ) -> Budgeted<bool> {
        let mut goals = vec![goal];
        for _ in 0..200 + 4 * self.states.len() {
            let Some((event, answers)) = goals.last() else { return Ok(true) };
            match self.step(*event, answers, budget)? {
                Ok(_) => {
                    watcher(*event, &self.actions);
                    goals.pop();
                }
                Err(refusers) => match refusers
                    .first()
                    .map(|&refuser| self.first_move(refuser, banned, &goals, budget))
                    .transpose()?
                    .flatten()
                {
                    Some(first) => goals.push(first),
                    None => return Ok(false),
                },
            }
        }
        Ok(goals.is_empty())
    }

    /// Whether one rule can be brought to handle its event without a `banned` letter.
    pub(super) fn placate(
        mut self,
        (member, own): (usize, EventId),
        banned: Option<&Letters>,
        budget: &mut Budget,
    ) -> Budgeted<bool> {
        let chart = &self.system.members[member].chart;
        let wanted = [(self.system.members[member].events[own.index()], Vec::new())];
        for _ in 0..chart.states.len() {
            let Some(first) = self.first_move((member, own), banned, &wanted, budget)? else { break };
            if !self.reach(first, banned, &mut |_, _| {}, budget)? {
                break;
            } else if !chart.cell(self.states[member], own).is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first step of one rule's own shortest way to where it handles `own`, by none of the `waiting` events.
    fn first_move(
        &self,
        (number, own): (usize, EventId),
        banned: Option<&Letters>,
        waiting: &[Letter],
        budget: &mut Budget,
    ) -> Budgeted<Option<Letter>> {
        let member: &Member = &self.system.members[number];
        let is_usable = |step: &&Step| {
            let event = member.events[step.event.index()];
            let actions = member.output(step.output).collect::<Vec<ActionId>>();
            waiting.iter().all(|goal| goal.0 != event)
                && banned.is_none_or(|banned| banned.first_in(Some(event), &actions).is_none())
        };
        let mut found = Explorer::<Step>::new(&[self.states[number].index()]);
        let mut next = 0;
        while next < found.len() {
            let state = StateId::new(found.node(next)[0]);
            budget.spend(2 * Budget::LOOKUP + (Budget::LOOKUP + waiting.len()) * member.chart.row(state).len())?;
            if next > 0 && !member.chart.cell(state, own).is_empty() {
                return Ok(found
                    .trace(next)
                    .first()
                    .map(|step| (member.events[step.event.index()], member.answers(step).collect())));
            }
            for step in member.chart.row(state).iter().filter(is_usable) {
                found.visit(next, *step, &[step.target.index()]);
            }
            next += 1;
        }
        Ok(None)
    }
}
