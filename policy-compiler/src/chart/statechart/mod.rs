//! A statechart with its names looked up, and the two forms that it compiles to.
//!
//! The folded form runs: variables are fields, and the rest is multiplied out. The unfolded form is a
//! [`Chart`](super::Chart) with a state for each combination, and is what proofs and comparisons see.
//! It is made by running the folded one, so what is proved is what runs.

pub(crate) mod folded;
pub(crate) mod model;
pub mod outline;
pub(crate) mod print;

use self::folded::{Configuration, Folded};
use self::model::{Model, Timer};
use super::condition::Variable;
use super::{Chart, EventId, StateId};

/// What the chart of a statechart knows beyond its steps.
#[derive(Debug, PartialEq, Eq)]
pub struct Statechart {
    pub(crate) model: Model,
    pub(crate) folded: Folded,
    /// For each state of the chart, the index of its configuration.
    pub(crate) configurations: Vec<usize>,
    /// A row of the variables' values for each state of the chart.
    pub(crate) values: Vec<i64>,
    /// For each step of the chart, the index of its list.
    pub(crate) step_lists: Vec<usize>,
    /// How many actions all steps propose.
    pub(crate) proposals: usize,
}

impl Statechart {
    /// The variables, by name.
    #[must_use]
    pub fn variables(&self) -> &[Variable] {
        &self.model.variables
    }

    /// The timers, in the order of the text.
    #[must_use]
    pub fn timers(&self) -> &[Timer] {
        &self.model.timers
    }

    /// The written states in the order of the text, each with its number and whether it is innermost.
    pub fn states(&self) -> impl Iterator<Item = (usize, &str, bool)> {
        let nodes = self.model.nodes.iter().enumerate().skip(1).filter(|(_, node)| !node.is_history());
        nodes.map(|(number, node)| (number, node.name.as_str(), node.children.is_empty()))
    }

    /// The written states by name, each with its number.
    pub fn states_by_name(&self) -> impl Iterator<Item = (&str, usize)> {
        let nodes = self.model.by_name.iter().map(|&number| (&self.model.nodes[number], number));
        nodes.filter(|(node, _)| !node.is_history()).map(|(node, number)| (node.name.as_str(), number))
    }

    /// The name of the state around the one of this number.
    #[must_use]
    pub fn parent_name(&self, number: usize) -> Option<&str> {
        Some(self.model.nodes[number].parent)
            .filter(|&parent| parent != 0)
            .map(|parent| self.model.nodes[parent].name.as_str())
    }

    /// The folded form.
    #[must_use]
    pub fn folded(&self) -> &Folded {
        &self.folded
    }

    /// The index of a combination's configuration.
    #[must_use]
    pub fn configuration_of(&self, state: StateId) -> usize {
        self.configurations[state.index()]
    }

    /// The values of the variables in a combination.
    #[must_use]
    pub fn values(&self, state: StateId) -> &[i64] {
        let width = self.model.variables.len();
        &self.values[state.index() * width..][..width]
    }

    pub(crate) fn configuration(&self, state: StateId) -> &Configuration {
        &self.folded.configurations[self.configuration_of(state)]
    }

    pub(crate) fn is_in(&self, state: StateId, node: usize) -> bool {
        self.configuration(state).active.binary_search(&node).is_ok()
    }
}

impl Chart {
    /// The statechart that this is the unfolded form of.
    #[doc(hidden)]
    #[must_use]
    pub fn statechart(&self) -> Option<&Statechart> {
        self.statechart.as_deref()
    }

    /// The names of the innermost states that are active in `state`. A flat policy has just that one.
    #[must_use]
    pub fn active(&self, state: StateId) -> Vec<&str> {
        let Some(nested) = self.statechart() else { return vec![self.state_name(state)] };
        let nodes = nested.configuration(state).active.iter().map(|&node| &nested.model.nodes[node]);
        nodes.filter(|node| node.children.is_empty()).map(|node| node.name.as_str()).collect()
    }

    /// Whether `event` is a timer's.
    #[must_use]
    pub fn is_timer(&self, event: EventId) -> bool {
        self.statechart().is_some_and(|nested| nested.model.is_timer[event.index()])
            || self.system().is_some_and(|system| system.is_timer(event))
    }

    /// The indexes of the timers that run in `state`.
    #[doc(hidden)]
    #[must_use]
    pub fn running_timers(&self, state: StateId) -> &[usize] {
        self.statechart().map_or(&[], |nested| &nested.configuration(state).timers)
    }

    /// The indexes of the timers that a step starts, or starts again. `ask` is as for [`Chart::step`].
    #[doc(hidden)]
    pub fn started_timers(
        &self,
        state: StateId,
        event: EventId,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> &[usize] {
        let (Some(nested), Ok(Some(step))) = (self.statechart(), self.pick(state, event, ask)) else { return &[] };
        let place = self.cell_range(state, event).find(|&place| self.steps[place] == *step);
        place.map_or(&[], |place| &nested.folded.lists[nested.step_lists[place]].timers)
    }

    /// The names that the author gave to states.
    #[doc(hidden)]
    #[must_use]
    pub fn written_states(&self) -> Vec<&str> {
        match self.statechart() {
            Some(nested) => nested.states().map(|(_, name, _)| name).collect(),
            None => self.states.iter().map(|state| state.name.as_str()).collect(),
        }
    }

    /// The number of the written state of this name, for [`Chart::is_in`].
    pub(crate) fn find_written(&self, name: &str) -> Option<usize> {
        match self.statechart() {
            Some(nested) => nested.model.find(name).filter(|&node| !nested.model.nodes[node].is_history()),
            None => self.find_state(name).map(StateId::index),
        }
    }

    pub(crate) fn is_in(&self, state: StateId, written: usize) -> bool {
        self.statechart().map_or(state.index() == written, |nested| nested.is_in(state, written))
    }
}
