//! Steps a statechart, whose steps ask guards and propose lists of actions.

use foldhash::HashSet;
use policy_compiler::{ActionId, Beginning, Chart, EventId, Start, StateId, Visit, folded};
use policy_log::Row;

use super::stepper::{Detail, Name, Outcome, Refusal, StateChange, Stepper, action_names, handled_events};
use super::tally::{Counts, Tally};
use crate::exit::Result;
use crate::log::{Guards, Log};
use crate::starter::Starter;
use crate::state_names::StateNames;
use crate::timers::Timers;

pub(super) struct Statechart<'a> {
    chart: &'a Chart,
    source: &'a folded::Statechart,
    guards: &'a Guards<'a>,
    starter: Starter<'a>,
    /// That of the latest key, unless it began elsewhere.
    latest_start: Option<Start>,
    /// Made when first needed.
    names: Option<StateNames<'a>>,
    /// The latest step, and its actions if it was handled.
    latest: Option<(Visit, Option<&'a [ActionId]>)>,
    /// The handled steps, each once.
    visits: HashSet<Visit>,
    counts: Counts,
}

impl<'a> Statechart<'a> {
    pub(super) fn new(chart: &'a Chart, source: &'a folded::Statechart, log: &'a Log<'a>) -> Self {
        Self {
            chart,
            source,
            guards: &log.guards,
            starter: Starter::new(chart, log),
            latest_start: None,
            names: None,
            latest: None,
            visits: HashSet::default(),
            counts: Counts::new(chart),
        }
    }

    fn start_detail(&self, start: Start) -> Detail<'a> {
        let actions = action_names(self.chart, self.chart.start_proposals(start));
        Detail { active: self.chart.active(start.target), actions, guards: None }
    }

    fn refusal(&self, state: StateId, event: Option<EventId>, row: &Row<'_>) -> Refusal<'a> {
        let mut guard = None;
        let mut ask = |asked: usize| {
            guard = Some(self.chart.guards()[asked].as_str());
            self.guards.answer(row, asked) == Some(true)
        };
        let reason = event.and_then(|event| self.source.reason(state, event, &mut ask));
        Refusal { reason, guard, ..Refusal::new(self.allowed(state, row), []) }
    }

    /// The events that `state` may handle, given the answers of `row`.
    fn allowed(&self, state: StateId, row: &Row<'_>) -> Vec<&'a str> {
        let events = handled_events(self.chart, state, |guard| self.guards.answer(row, guard));
        events.into_iter().map(|event| self.chart.event_name(event)).collect()
    }
}

impl<'a> Stepper<'a> for Statechart<'a> {
    type State = StateId;

    fn begin(&mut self, name: Option<&str>, row: &Row<'_>) -> Result<StateId> {
        let Some(name) = name else {
            let start = match self.latest_start {
                Some(start) if self.chart.has_fixed_start() => start,
                _ => self.starter.pick(row)?,
            };
            self.latest_start = Some(start);
            self.counts.propose(self.chart.start_proposals(start), 1);
            return Ok(start.target);
        };
        self.latest_start = None;
        self.names.get_or_insert_with(|| StateNames::new(self.chart)).find(name, "the statechart has no combination")
    }

    fn step(&mut self, state: &mut StateId, event: EventId, row: &Row<'_>) -> Result<bool> {
        let mut answers = self.latest.take().map(|(visit, _)| visit.answers).unwrap_or_default();
        answers.clear();
        let mut ask = |guard: usize| {
            let answer = self.guards.answer(row, guard)?;
            if !answers.contains(&(guard, answer)) {
                answers.push((guard, answer));
            }
            Some(answer)
        };
        let step = self.chart.step(*state, event, &mut ask).map_err(|guard| self.guards.unanswered(row, guard))?;
        let visit = Visit { state: *state, event, answers };
        if let Some((next, actions)) = step {
            *state = next;
            self.counts.handled += 1;
            self.counts.propose(actions, 1);
            if !self.visits.contains(&visit) {
                self.visits.insert(visit.clone());
            }
        } else {
            self.counts.refused += 1;
        }
        self.latest = Some((visit, step.map(|(_, actions)| actions)));
        Ok(step.is_some())
    }

    fn proposals(&self, state: StateId, event: EventId, row: &Row<'_>) -> Vec<&'a str> {
        let step = self.chart.step(state, event, &mut |guard| self.guards.answer(row, guard));
        action_names(self.chart, step.ok().flatten().map_or(&[], |(_, actions)| actions))
    }

    fn outcome(&self, state: StateId, event: Option<EventId>, row: &Row<'_>) -> Outcome<'a> {
        let (before, answers, actions) = match (event, &self.latest) {
            (Some(_), Some((visit, actions))) => (visit.state, &visit.answers[..], *actions),
            _ => (state, &[][..], None),
        };
        let guards = answers.iter().map(|&(guard, answer)| (self.chart.guards()[guard].as_str(), answer)).collect();
        let names = action_names(self.chart, actions.unwrap_or_default());
        Outcome {
            change: StateChange::Whole { before: Name::of(self.chart, before), after: Name::of(self.chart, state) },
            action: names.first().copied(),
            detail: Some(Detail { active: self.chart.active(state), actions: names, guards: Some(guards) }),
            refusal: actions.is_none().then(|| self.refusal(state, event, row)),
        }
    }

    fn move_timers(&self, state: StateId, event: EventId, row: &Row<'_>, timers: &mut Timers<'a>) {
        if let Some((visit, actions)) = &self.latest {
            timers.step(0, event, (visit.state, actions.map(|_| state)), row);
        }
    }

    fn prompt(&self, state: Option<StateId>) -> (Name<'a>, Vec<&'a str>) {
        let state = state.unwrap_or(self.chart.start());
        (Name::of(self.chart, state), self.allowed(state, &Row::default()))
    }

    fn start(&self) -> Option<Detail<'a>> {
        self.chart.has_fixed_start().then(|| self.start_detail(self.chart.starts()[0]))
    }

    fn picked_start(&self) -> Option<(Beginning, Detail<'a>)> {
        let start = self.latest_start.filter(|_| !self.chart.has_fixed_start())?;
        Some((self.chart.beginning(start), self.start_detail(start)))
    }

    fn place(&self, state: StateId) -> Option<(&'a Chart, StateId)> {
        Some((self.chart, state))
    }

    fn tally(&self) -> Tally<'a> {
        let mut tally = self.counts.tally(self.chart);
        tally.add_branches(None, self.chart, self.source, &self.starter.picked(), &self.visits);
        tally
    }
}
