//! A statechart with its names looked up, and the two forms that it compiles to.
//!
//! The folded form runs: variables are fields, and the rest is multiplied out. The unfolded form is a
//! [`Chart`](super::Chart) with a state for each combination, and is what proofs and comparisons see.
//! It is made by running the folded one, so what is proved is what runs.

mod backlog;
pub(crate) mod folded;
pub(crate) mod hierarchy;
pub mod outline;
pub(crate) mod print;

use self::folded::{Configuration, Folded, Op, Tree};
use self::hierarchy::{Hierarchy, Timer};
use super::condition::Variable;
use super::{Chart, EventId, Origin, StateId, Step};
use crate::syntax::statechart::NodeKind;

/// What the chart of a statechart knows beyond its steps.
#[derive(Debug, PartialEq, Eq)]
pub struct Statechart {
    pub(crate) hierarchy: Hierarchy,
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
    /// The variables and parameters, by name.
    #[must_use]
    pub fn variables(&self) -> &[Variable] {
        &self.hierarchy.variables
    }

    /// The timers, in the order of the text.
    #[must_use]
    pub fn timers(&self) -> &[Timer] {
        &self.hierarchy.timers
    }

    /// The written states in the order of the text, each with its number and whether it is innermost.
    pub fn states(&self) -> impl Iterator<Item = (usize, &str, bool)> {
        let nodes = self.hierarchy.nodes.iter().enumerate().skip(1).filter(|(_, node)| !node.is_history());
        nodes.map(|(number, node)| (number, node.name.as_str(), node.children.is_empty()))
    }

    /// The written states by name, each with its number.
    pub fn states_by_name(&self) -> impl Iterator<Item = (&str, usize)> {
        let nodes = self.hierarchy.by_name.iter().map(|&number| (&self.hierarchy.nodes[number], number));
        nodes.filter(|(node, _)| !node.is_history()).map(|(node, number)| (node.name.as_str(), number))
    }

    /// The name of the state around the one of this number.
    #[must_use]
    pub fn parent_name(&self, number: usize) -> Option<&str> {
        Some(self.hierarchy.nodes[number].parent)
            .filter(|&parent| parent != 0)
            .map(|parent| self.hierarchy.nodes[parent].name.as_str())
    }

    /// The names in `refuse(..)`, sorted.
    #[must_use]
    pub fn reasons(&self) -> &[String] {
        &self.hierarchy.reasons
    }

    /// The reason that the policy gives for refusing `event` in `state`. `ask` answers the guard of an index.
    pub fn reason(&self, state: StateId, event: EventId, ask: &mut dyn FnMut(usize) -> bool) -> Option<&str> {
        let events = self.folded.trees.len() / self.folded.configurations.len();
        let mut tree = self.folded.trees[self.configuration_of(state) * events + event.index()];
        loop {
            let node = match tree {
                Tree::Refuse(reason) => return reason.map(|reason| self.reasons()[reason].as_str()),
                Tree::Go { .. } => return None,
                Tree::Node(node) => self.folded.nodes[node],
            };
            tree = node.next[usize::from(match &self.folded.ops[node.op] {
                Op::Ask(guard) => ask(*guard),
                Op::Test(test) => test.given(self.values(state)),
                // Nothing is set on the way to a refusal.
                Op::Set(_) => return None,
            })];
        }
    }

    /// Whether no two innermost states can be active at once.
    #[must_use]
    pub fn has_no_regions(&self) -> bool {
        self.hierarchy.nodes.iter().all(|node| node.kind != NodeKind::Parallel || node.children.len() < 2)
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
        let width = self.hierarchy.variables.len();
        &self.values[state.index() * width..][..width]
    }

    pub(crate) fn configuration(&self, state: StateId) -> &Configuration {
        &self.folded.configurations[self.configuration_of(state)]
    }
}

/// The questions that only a statechart has much to say to. Any other chart has no variable and no timer, and each of
/// its states is the one that is active.
impl Chart {
    /// The names of the innermost states that are active in `state`.
    #[must_use]
    pub fn active(&self, state: StateId) -> Vec<&str> {
        match &self.origin {
            Origin::Generated | Origin::Authored => vec![self.state_name(state)],
            Origin::Statechart(statechart) => {
                let nodes =
                    statechart.configuration(state).active.iter().map(|&node| &statechart.hierarchy.nodes[node]);
                nodes.filter(|node| node.children.is_empty()).map(|node| node.name.as_str()).collect()
            }
        }
    }

    /// The variables, by name.
    #[doc(hidden)]
    #[must_use]
    pub fn variables(&self) -> &[Variable] {
        match &self.origin {
            Origin::Generated | Origin::Authored => &[],
            Origin::Statechart(statechart) => statechart.variables(),
        }
    }

    /// The values of the variables in `state`.
    #[doc(hidden)]
    #[must_use]
    pub fn values(&self, state: StateId) -> &[i64] {
        match &self.origin {
            Origin::Generated | Origin::Authored => &[],
            Origin::Statechart(statechart) => statechart.values(state),
        }
    }

    /// The timers, in the order of the text.
    #[doc(hidden)]
    #[must_use]
    pub fn timers(&self) -> &[Timer] {
        match &self.origin {
            Origin::Generated | Origin::Authored => &[],
            Origin::Statechart(statechart) => statechart.timers(),
        }
    }

    /// The indexes of the timers that run in `state`.
    #[doc(hidden)]
    #[must_use]
    pub fn running_timers(&self, state: StateId) -> &[usize] {
        match &self.origin {
            Origin::Generated | Origin::Authored => &[],
            Origin::Statechart(statechart) => &statechart.configuration(state).timers,
        }
    }

    /// The indexes of the timers that a step starts, or starts again. `ask` is as for [`Chart::step`].
    #[doc(hidden)]
    pub fn started_timers(
        &self,
        state: StateId,
        event: EventId,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> &[usize] {
        self.pick(state, event, ask).ok().flatten().map_or(&[], |step| self.timers_started_by(state, step))
    }

    /// The same for one of the steps of `state`.
    pub(crate) fn timers_started_by(&self, state: StateId, step: &Step) -> &[usize] {
        let place = self.cell_range(state, step.event).find(|&place| self.steps[place] == *step);
        place.map_or(&[], |place| self.timers_started_at(place))
    }

    /// The same for the step at this place in `steps`.
    pub(crate) fn timers_started_at(&self, place: usize) -> &[usize] {
        match &self.origin {
            Origin::Generated | Origin::Authored => &[],
            Origin::Statechart(statechart) => &statechart.folded.lists[statechart.step_lists[place]].timers,
        }
    }

    /// The names of the states as they are written.
    #[doc(hidden)]
    #[must_use]
    pub fn written_states(&self) -> Vec<&str> {
        match &self.origin {
            Origin::Generated | Origin::Authored => self.states.iter().map(|state| state.name.as_str()).collect(),
            Origin::Statechart(statechart) => statechart.states().map(|(_, name, _)| name).collect(),
        }
    }

    /// The number of the written state of this name, for [`Chart::is_in`].
    pub(crate) fn find_written(&self, name: &str) -> Option<usize> {
        match &self.origin {
            Origin::Generated | Origin::Authored => self.find_state(name).map(StateId::index),
            Origin::Statechart(statechart) => {
                statechart.hierarchy.find(name).filter(|&node| !statechart.hierarchy.nodes[node].is_history())
            }
        }
    }

    pub(crate) fn is_in(&self, state: StateId, written: usize) -> bool {
        match &self.origin {
            Origin::Generated | Origin::Authored => state.index() == written,
            Origin::Statechart(statechart) => statechart.configuration(state).active.binary_search(&written).is_ok(),
        }
    }
}
