//! Steps a flat policy, whose every cell has one edge.

use policy_compiler::text::quoted;
use policy_compiler::{Chart, EventId, Rule, StateId};
use policy_log::Row;

use super::stepper::{Motion, Name, Outcome, Refusal, Stepper, Tally, Untaken};
use crate::exit::{Failure, Result};
use crate::loading::Policy;
use crate::terminal::suggest;

/// One event in one state.
struct Cell {
    target: Option<StateId>,
    met: u64,
}

pub(super) struct Flat<'a> {
    chart: &'a Chart,
    rules: &'a [Rule],
    /// A row of `width` events for each state.
    cells: Vec<Cell>,
    width: usize,
    /// The state before the latest step.
    before: StateId,
}

impl<'a> Flat<'a> {
    pub(super) fn new(Policy { chart, rules, .. }: &'a Policy) -> Self {
        let cell = |state, event| Cell { target: chart.edge(state, event).map(|edge| edge.target), met: 0 };
        let cells = chart.states().flat_map(|state| chart.events().map(move |event| cell(state, event))).collect();
        Self { chart, rules, cells, width: chart.events().len(), before: chart.start() }
    }
}

impl<'a> Stepper<'a> for Flat<'a> {
    type State = StateId;

    fn begin(&mut self, name: Option<&str>) -> Result<StateId> {
        let chart = self.chart;
        let Some(name) = name else { return Ok(chart.start()) };
        chart.find_state(name).ok_or_else(|| {
            // One generated name is as near as another.
            let help = if chart.has_authored_states() {
                suggest(name, chart.states().map(|state| chart.state_name(state)))
            } else {
                "use the names that `policy show` prints".to_owned()
            };
            Failure::new(format!("the policy has no state {}", quoted(name)), help)
        })
    }

    #[inline]
    fn step(&mut self, state: &mut StateId, event: EventId, _: &Row<'_>) -> Result<bool> {
        let cell = &mut self.cells[state.index() * self.width + event.index()];
        cell.met += 1;
        (self.before, *state) = (*state, cell.target.unwrap_or(*state));
        Ok(cell.target.is_some())
    }

    fn outcome(&self, state: StateId, event: Option<EventId>, _: &Row<'_>) -> Outcome<'a> {
        let chart = self.chart;
        let before = if event.is_some() { self.before } else { state };
        let edge = event.and_then(|event| chart.edge(before, event));
        let refuses = |rule: &&Rule| event.is_some_and(|event| rule.refuses(before, event));
        Outcome {
            motion: Motion::Whole { before: Name::of(chart, before), after: Name::of(chart, state) },
            action: edge.and_then(|edge| edge.action).map(|action| chart.action_name(action)),
            nested: None,
            refusal: edge.is_none().then(|| {
                let rules = self.rules.iter().filter(refuses).map(|rule| (rule.name(), rule.message()));
                Refusal::new(self.place(Some(before)).1, rules)
            }),
        }
    }

    fn place(&self, state: Option<StateId>) -> (Name<'a>, Vec<&'a str>) {
        let chart = self.chart;
        let state = state.unwrap_or(self.chart.start());
        (Name::Written(chart.state_name(state)), chart.edges(state).map(|(event, _)| chart.event_name(event)).collect())
    }

    fn tally(&self) -> Tally<'a> {
        let chart = self.chart;
        let mut tally = Tally::default();
        let cells = chart.states().flat_map(|state| chart.events().map(move |event| (state, event)));
        for ((state, event), &Cell { met, .. }) in cells.zip(&self.cells) {
            let Some(edge) = chart.edge(state, event) else {
                tally.refused += met;
                continue;
            };
            tally.handled += met;
            if chart.is_ignored(event) {
                continue;
            }
            tally.transitions += 1;
            if met == 0 {
                tally.never_taken.push(Untaken {
                    rule: None,
                    state: Some(chart.state_name(state)),
                    event: chart.event_name(event).to_owned(),
                    next: Some(chart.state_name(edge.target).to_owned()),
                    condition: None,
                });
            } else if let Some(action) = edge.action {
                *tally.actions.entry(chart.action_name(action)).or_default() += met;
            }
        }
        tally
    }
}
