//! The synchronous product of rules. Its state numbers are part of the language: breadth first from the start, over
//! the events in order.

use std::collections::BTreeMap;

use crate::model::joint::{JointStep, Mark};
use crate::model::rules::{Product, RuleSet};
use crate::model::{ActionId, Chart, EventId, State, StateId, Step};
use crate::search::explorer::Explorer;
use crate::search::interner::Interner;
use crate::settings::{Budget, Budgeted, OutOfBudget};

/// What it means when rules propose different actions on one step. Nothing else tells bare rules from a system's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SeveralActions {
    AreAList,
    AreAnError,
}

pub(crate) enum Obstacle {
    OutOfBudget(OutOfBudget),
    /// At least this many.
    TooManyStates(usize),
    Clash(Clash),
}

/// A step with several actions.
pub(crate) struct Clash {
    /// The number of the state that it leaves.
    pub(crate) state: usize,
    /// The events that lead there.
    pub(crate) trace: Vec<EventId>,
    pub(crate) event: EventId,
    /// The name of each rule that proposes something, with its action.
    pub(crate) proposals: BTreeMap<String, ActionId>,
}

impl From<OutOfBudget> for Obstacle {
    fn from(cause: OutOfBudget) -> Self {
        Self::OutOfBudget(cause)
    }
}

pub(crate) fn product(
    factors: RuleSet,
    several: SeveralActions,
    max_states: usize,
    budget: &mut Budget,
) -> Result<Product, Obstacle> {
    let rules = &factors.rules;
    let mut builder = Builder::new(&factors);
    let mut tuples = Vec::new();
    let mut joint = JointStep::default();
    while let Some(number) = builder.found.dequeue() {
        if builder.found.len() > max_states {
            return Err(Obstacle::TooManyStates(builder.found.len()));
        }
        budget.spend(3 * Budget::LOOKUP + 6 * rules.len() + 4 * factors.events.len())?;
        let mut state = State { name: format!("s{number}"), action: None, accepting: true, may_end: true };
        for (rule, &own) in rules.iter().zip(builder.found.node(number)) {
            tuples.push(StateId::new(own));
            state.accepting &= rule.chart.states[own].accepting;
            state.may_end &= rule.chart.states[own].may_end;
        }
        builder.chart.states.push(state);
        let tuple = &tuples[number * rules.len()..];
        for (event, receivers) in factors.events().zip(&factors.receivers) {
            if !factors.is_stray(event) {
                let mut add = |joint: &JointStep, budget: &mut Budget| builder.add_step(number, event, joint, budget);
                joint.go_back(Mark::default());
                factors.successors(tuple, receivers, &mut joint, budget, &mut add)?;
            }
            if builder.has_several_actions && several == SeveralActions::AreAnError {
                let proposals = receivers.iter().filter_map(|&(at, own)| {
                    let rule = &rules[at];
                    let step = rule.chart.cell(tuple[at], own).first()?;
                    Some((rule.name.clone(), rule.output(step.output).next()?))
                });
                let trace = builder.found.trace(number);
                return Err(Obstacle::Clash(Clash { state: number, trace, event, proposals: proposals.collect() }));
            }
            builder.chart.end_cell();
        }
    }
    builder.chart.answers = builder.answers.into_lists();
    Ok(Product { factors, chart: builder.chart, tuples })
}

struct Builder {
    chart: Chart,
    /// Each state as those of the rules.
    found: Explorer<EventId>,
    answers: Interner,
    /// Those with several actions.
    outputs: Interner,
    has_several_actions: bool,
}

impl Builder {
    fn new(factors: &RuleSet) -> Self {
        let start: Vec<usize> = factors.rules.iter().map(|rule| rule.chart.start.index()).collect();
        let mut this = Self {
            chart: Chart::empty(factors.alphabet.clone()),
            found: Explorer::new(&start),
            answers: Interner::with_empty(),
            outputs: Interner::new(),
            has_several_actions: false,
        };
        this.chart.start_output = this.output(factors.start_actions());
        this
    }

    fn add_step(&mut self, from: usize, event: EventId, joint: &JointStep, budget: &mut Budget) -> Budgeted<()> {
        budget.spend(4 * (1 + joint.answers.len() + joint.actions.len()))?;
        let mut target = from;
        if !joint.moves.is_empty() {
            let mut tuple = self.found.node(from).to_vec();
            budget.spend(6 + tuple.len() / 2)?;
            for &(rule, own) in &joint.moves {
                tuple[rule] = own.index();
            }
            target = self.found.visit(from, event, &tuple);
        }
        let output = self.output(&joint.actions);
        let answers = if joint.answers.is_empty() { 0 } else { self.answers.intern(&joint.answers) };
        self.chart.steps.push(Step { event, target: StateId::new(target), answers, output });
        Ok(())
    }

    fn output(&mut self, actions: &[ActionId]) -> usize {
        match actions {
            [] => 0,
            [only] => only.index() + 1,
            _ => {
                self.has_several_actions = true;
                let several = self.outputs.intern(&actions.iter().map(|action| action.index()).collect::<Vec<usize>>());
                let output = 1 + self.chart.actions.len() + several;
                self.chart.outputs.extend((output == self.chart.outputs.len()).then(|| actions.into()));
                output
            }
        }
    }
}
