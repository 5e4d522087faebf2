//! Steps a flat policy, whose every cell has at most one step.

use policy_compiler::text::quoted;
use policy_compiler::{Chart, EventId, Product, StateId};
use policy_log::Row;

use super::stepper::{Name, Outcome, Refusal, StateChange, Stepper, action_names};
use super::tally::{Counts, Tally};
use crate::exit::{Failure, Result};
use crate::terminal::suggest;

/// One event in one state.
struct Cell {
    target: Option<StateId>,
    /// How many rows met it.
    count: u64,
}

pub(super) struct Flat<'a> {
    chart: &'a Chart,
    /// If the policy is made of rules.
    product: Option<&'a Product>,
    /// A row of `width` events for each state.
    cells: Vec<Cell>,
    width: usize,
    /// The state before the latest step.
    before: StateId,
}

impl<'a> Flat<'a> {
    pub(super) fn new(chart: &'a Chart, product: Option<&'a Product>) -> Self {
        let cell = |state, event| Cell { target: chart.cell(state, event).first().map(|step| step.target), count: 0 };
        let cells = chart.states().flat_map(|state| chart.events().map(move |event| cell(state, event))).collect();
        Self { chart, product, cells, width: chart.events().len(), before: chart.start() }
    }
}

impl<'a> Stepper<'a> for Flat<'a> {
    type State = StateId;

    fn begin(&mut self, name: Option<&str>, _: &Row<'_>) -> Result<StateId> {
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
        cell.count += 1;
        self.before = *state;
        *state = cell.target.unwrap_or(*state);
        Ok(cell.target.is_some())
    }

    fn proposals(&self, state: StateId, event: EventId, _: &Row<'_>) -> Vec<&'a str> {
        let step = self.chart.cell(state, event).first();
        action_names(self.chart, step.map_or(&[], |step| self.chart.proposals(step)))
    }

    fn outcome(&self, state: StateId, event: Option<EventId>, _: &Row<'_>) -> Outcome<'a> {
        let chart = self.chart;
        let before = if event.is_some() { self.before } else { state };
        let step = event.and_then(|event| chart.cell(before, event).first());
        Outcome {
            change: StateChange::Whole { before: Name::of(chart, before), after: Name::of(chart, state) },
            action: step.and_then(|step| chart.proposals(step).first()).map(|&action| chart.action_name(action)),
            detail: None,
            refusal: step.is_none().then(|| {
                let rules = self.product.zip(event).into_iter().flat_map(|(product, event)| {
                    product.refusers(before, event).map(|rule| &product.factors.rules[rule])
                });
                Refusal::new(self.prompt(Some(before)).1, rules)
            }),
        }
    }

    fn prompt(&self, state: Option<StateId>) -> (Name<'a>, Vec<&'a str>) {
        let chart = self.chart;
        let state = state.unwrap_or(self.chart.start());
        (
            Name::Written(chart.state_name(state)),
            chart.row(state).iter().map(|step| chart.event_name(step.event)).collect(),
        )
    }

    fn tally(&self) -> Tally<'a> {
        let chart = self.chart;
        let count = |state: StateId, event: EventId| self.cells[state.index() * self.width + event.index()].count;
        let mut counts = Counts::new(chart);
        for (state, event) in chart.states().flat_map(|state| chart.events().map(move |event| (state, event))) {
            if let [step] = chart.cell(state, event) {
                counts.handled += count(state, event);
                counts.propose(chart.proposals(step), count(state, event));
            } else {
                counts.refused += count(state, event);
            }
        }
        let mut tally = counts.tally(chart);
        tally.add_edges(None, chart, |state, event| count(state, event) > 0);
        tally
    }
}
