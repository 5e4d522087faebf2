//! Steps a flat policy, whose every cell has at most one step.

use policy_compiler::text::quoted;
use policy_compiler::{Chart, EventId, Product, StateId};
use policy_log::Row;

use super::stepper::{Motion, Name, Outcome, Refusal, Stepper, Tally, Untaken};
use crate::exit::{Failure, Result};
use crate::terminal::suggest;

/// One event in one state.
struct Cell {
    target: Option<StateId>,
    met: u64,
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
        let cell = |state, event| Cell { target: chart.cell(state, event).first().map(|step| step.target), met: 0 };
        let cells = chart.states().flat_map(|state| chart.events().map(move |event| cell(state, event))).collect();
        Self { chart, product, cells, width: chart.events().len(), before: chart.start() }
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
        let step = event.and_then(|event| chart.cell(before, event).first());
        Outcome {
            motion: Motion::Whole { before: Name::of(chart, before), after: Name::of(chart, state) },
            action: step.and_then(|step| chart.proposals(step).first()).map(|&action| chart.action_name(action)),
            nested: None,
            refusal: step.is_none().then(|| {
                let rules = self.product.zip(event).into_iter().flat_map(|(product, event)| {
                    product.refusers(before, event).map(|rule| &product.factors.rules[rule])
                });
                Refusal::new(self.place(Some(before)).1, rules)
            }),
        }
    }

    fn place(&self, state: Option<StateId>) -> (Name<'a>, Vec<&'a str>) {
        let chart = self.chart;
        let state = state.unwrap_or(self.chart.start());
        (
            Name::Written(chart.state_name(state)),
            chart.row(state).iter().map(|step| chart.event_name(step.event)).collect(),
        )
    }

    fn tally(&self) -> Tally<'a> {
        let chart = self.chart;
        let mut tally = Tally::default();
        let cells = chart.states().flat_map(|state| chart.events().map(move |event| (state, event)));
        for ((state, event), &Cell { met, .. }) in cells.zip(&self.cells) {
            let [step] = chart.cell(state, event) else {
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
                    next: Some(chart.state_name(step.target).to_owned()),
                    condition: None,
                });
            } else if let [action] = *chart.proposals(step) {
                *tally.actions.entry(chart.action_name(action)).or_default() += met;
            }
        }
        tally
    }
}
