//! The machine that every form of policy compiles to.

pub(crate) mod answers;
pub(crate) mod condition;
pub(crate) mod reach;
pub(crate) mod statechart;
pub(crate) mod system;
pub mod table;
pub(crate) mod trace;
pub(crate) mod usage;

use std::sync::Arc;

use self::answers::{Answer, guard_of, holds};
use self::statechart::Statechart;
use self::system::System;

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u16);

        impl $name {
            #[expect(clippy::cast_possible_truncation, reason = "the limits keep every list within u16")]
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u16)
            }

            /// The place in the chart's list, from 0.
            #[must_use]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_type! {
    /// A state of one [`Chart`].
    StateId
}
index_type! {
    /// An event of one [`Chart`].
    EventId
}
index_type! {
    /// An action of one [`Chart`].
    ActionId
}

/// What a handled event does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Edge {
    /// The state that follows.
    pub target: StateId,
    /// The action that the step proposes.
    pub action: Option<ActionId>,
}

/// An event in a state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Visit {
    /// The state before it.
    pub state: StateId,
    /// The event.
    pub event: EventId,
    /// What guards answer, by their index.
    pub answers: Vec<(usize, bool)>,
}

/// An edge as the analyses see it, whatever kind of policy it is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub(crate) event: EventId,
    pub(crate) target: StateId,
    /// What the guards must answer, in `Chart::answers`.
    pub(crate) answers: usize,
    /// What it proposes, in `Chart::outputs`.
    pub(crate) output: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct State {
    pub(crate) name: String,
    pub(crate) action: Option<ActionId>,
    pub(crate) accepting: bool,
    /// As `accepting`, but carrying an action does not count.
    pub(crate) may_end: bool,
}

/// A deterministic machine in which every state can be reached from the start.
///
/// Generated states are listed by number. Authored states, events and actions are listed by name.
/// A statechart has a state for each combination of its active states, history, timers and variables.
/// A system is never multiplied out, so its chart has the names and the fingerprint, and one state that
/// handles nothing.
///
/// Methods that take an id panic if it is another chart's and out of range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chart {
    pub(crate) start: StateId,
    pub(crate) authored: bool,
    pub(crate) states: Vec<State>,
    pub(crate) events: Vec<String>,
    /// For each event, whether `ignore` declares it.
    pub(crate) ignored: Vec<bool>,
    pub(crate) actions: Vec<String>,
    pub(crate) guards: Vec<String>,
    /// By state, then by event. Of the steps of one such cell, no two fit the same answers, and
    /// answers that none fits are refused.
    pub(crate) steps: Vec<Step>,
    /// Where each cell's steps begin, and where the last cell's end.
    cells: Vec<usize>,
    /// Each list once, in the order of asking. The first is empty.
    pub(crate) answers: Vec<Box<[Answer]>>,
    /// Each list once. The first is empty, and each action alone comes next.
    pub(crate) outputs: Vec<Box<[ActionId]>>,
    pub(crate) start_output: usize,
    pub(crate) statechart: Option<Arc<Statechart>>,
    pub(crate) system: Option<Arc<System>>,
    /// The events of the `host` line, sorted.
    pub(crate) hosts: Vec<EventId>,
}

impl Chart {
    /// A chart with these names, and no state yet.
    pub(crate) fn empty(events: Vec<String>, ignored: Vec<bool>, actions: Vec<String>) -> Self {
        let alone = (0..actions.len()).map(|action| Box::from([ActionId::new(action)]));
        Self {
            start: StateId::new(0),
            authored: false,
            states: Vec::new(),
            outputs: std::iter::once(Box::default()).chain(alone).collect(),
            events,
            ignored,
            actions,
            guards: Vec::new(),
            steps: Vec::new(),
            cells: vec![0],
            answers: vec![Box::default()],
            start_output: 0,
            statechart: None,
            system: None,
            hosts: Vec::new(),
        }
    }

    /// Makes a cell of the steps that were pushed since the last one.
    pub(crate) fn end_cell(&mut self) {
        self.cells.push(self.steps.len());
    }

    /// Fills the next cell.
    pub(crate) fn push_edge(&mut self, edge: Option<Edge>) {
        if let Some(Edge { target, action }) = edge {
            let event = EventId::new((self.cells.len() - 1) % self.events.len());
            let output = if let Some(action) = action { action.index() + 1 } else { 0 };
            self.steps.push(Step { event, target, answers: 0, output });
        }
        self.end_cell();
    }

    /// Replaces all cells by a row of events for each state.
    pub(crate) fn set_edges(&mut self, edges: &[Option<Edge>]) {
        (self.steps, self.cells) = (Vec::new(), vec![0]);
        for &edge in edges {
            self.push_edge(edge);
        }
    }

    /// The state that a new machine is in.
    #[must_use]
    pub fn start(&self) -> StateId {
        self.start
    }

    /// Whether the author named the states. Otherwise they are `s0`, `s1` and so on.
    #[must_use]
    pub fn has_authored_states(&self) -> bool {
        self.authored
    }

    /// The states.
    pub fn states(&self) -> impl ExactSizeIterator<Item = StateId> + Clone + use<> {
        (0..self.states.len()).map(StateId::new)
    }

    /// The events.
    pub fn events(&self) -> impl ExactSizeIterator<Item = EventId> + Clone + use<> {
        (0..self.events.len()).map(EventId::new)
    }

    /// The actions that the policy names, whether or not a step proposes them.
    pub fn actions(&self) -> impl ExactSizeIterator<Item = ActionId> + Clone + use<> {
        (0..self.actions.len()).map(ActionId::new)
    }

    /// A state's name.
    #[must_use]
    pub fn state_name(&self, state: StateId) -> &str {
        &self.states[state.index()].name
    }

    /// An event's name.
    #[must_use]
    pub fn event_name(&self, event: EventId) -> &str {
        &self.events[event.index()]
    }

    /// An action's name.
    #[must_use]
    pub fn action_name(&self, action: ActionId) -> &str {
        &self.actions[action.index()]
    }

    /// The state of that name.
    #[must_use]
    pub fn find_state(&self, name: &str) -> Option<StateId> {
        if self.statechart.is_some() {
            return self.states.iter().position(|state| state.name == name).map(StateId::new);
        }
        // Of two generated names, the shorter has the lower number.
        let length = |name: &str| if self.authored { 0 } else { name.len() };
        let order = |state: &State| (length(&state.name), state.name.as_str()).cmp(&(length(name), name));
        self.states.binary_search_by(order).ok().map(StateId::new)
    }

    /// The event of that name.
    #[must_use]
    pub fn find_event(&self, name: &str) -> Option<EventId> {
        position(&self.events, name).map(EventId::new)
    }

    /// The action of that name.
    #[must_use]
    pub fn find_action(&self, name: &str) -> Option<ActionId> {
        position(&self.actions, name).map(ActionId::new)
    }

    /// What `event` does in `state`, or `None` if it is refused.
    ///
    /// In a statechart that is the first action for the first answers that are handled. [`Chart::step`] gives all.
    #[must_use]
    pub fn edge(&self, state: StateId, event: EventId) -> Option<Edge> {
        if let [step, ..] = self.cell(state, event) { Some(self.edge_of(step)) } else { None }
    }

    /// The names of the guards, in order.
    #[must_use]
    pub fn guards(&self) -> &[String] {
        &self.guards
    }

    /// The actions that starting proposes. Only a statechart or a system has any.
    #[must_use]
    pub fn start_actions(&self) -> &[ActionId] {
        &self.outputs[self.start_output]
    }

    /// The next state and the actions, or `None` if `event` is refused. `ask` answers the guard of an index.
    ///
    /// # Errors
    /// The index of a guard that is needed, and that `ask` has no answer to.
    pub fn step(
        &self,
        state: StateId,
        event: EventId,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<Option<(StateId, &[ActionId])>, usize> {
        Ok(self.pick(state, event, ask)?.map(|step| (step.target, &self.outputs[step.output][..])))
    }

    /// Every way in which `state` handles an event: what guards must answer, the next state and the actions.
    #[doc(hidden)]
    pub fn steps(&self, state: StateId) -> impl Iterator<Item = (Visit, StateId, &[ActionId])> {
        self.row(state).iter().map(move |step| {
            let answers = self.answers[step.answers].iter().map(|&it| (guard_of(it), holds(it))).collect();
            (Visit { state, event: step.event, answers }, step.target, &self.outputs[step.output][..])
        })
    }

    /// The events that `state` handles, with what each does.
    pub fn edges(&self, state: StateId) -> impl Iterator<Item = (EventId, Edge)> {
        self.row(state).iter().map(|step| (step.event, self.edge_of(step)))
    }

    /// The action that a state carries.
    #[must_use]
    pub fn action_of(&self, state: StateId) -> Option<ActionId> {
        self.states[state.index()].action
    }

    /// Whether a run may end in `state`.
    #[must_use]
    pub fn is_accepting(&self, state: StateId) -> bool {
        self.states[state.index()].accepting
    }

    /// Whether `ignore` declares `event`, so that every state handles it and nothing moves.
    #[must_use]
    pub fn is_ignored(&self, event: EventId) -> bool {
        self.ignored[event.index()]
    }

    /// Whether only the program may send `event`: it is a timer's, or in the `host` line.
    #[must_use]
    pub fn is_hosts(&self, event: EventId) -> bool {
        self.hosts.binary_search(&event).is_ok() || self.is_timer(event)
    }

    /// Whether `state` handles no event, apart from ignored ones.
    #[must_use]
    pub fn is_final(&self, state: StateId) -> bool {
        self.moves(state).next().is_none()
    }

    /// The state's priority in the progress check: 2 if it carries an action or is final, else 1.
    #[must_use]
    pub fn priority(&self, state: StateId) -> u8 {
        if self.action_of(state).is_some() || self.is_final(state) { 2 } else { 1 }
    }

    pub(crate) fn row(&self, state: StateId) -> &[Step] {
        let width = self.events.len();
        &self.steps[self.cells[state.index() * width]..self.cells[(state.index() + 1) * width]]
    }

    pub(crate) fn cell(&self, state: StateId, event: EventId) -> &[Step] {
        &self.steps[self.cell_range(state, event)]
    }

    /// Where a cell is in `steps`.
    pub(crate) fn cell_range(&self, state: StateId, event: EventId) -> std::ops::Range<usize> {
        assert!(event.index() < self.events.len(), "the event is another chart's");
        let cell = state.index() * self.events.len() + event.index();
        self.cells[cell]..self.cells[cell + 1]
    }

    /// The step that the guards' answers pick. `Err` is a guard that is needed and has no answer.
    pub(crate) fn pick(
        &self,
        state: StateId,
        event: EventId,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<Option<&Step>, usize> {
        'steps: for step in self.cell(state, event) {
            for &answer in &self.answers[step.answers] {
                if ask(guard_of(answer)).ok_or(guard_of(answer))? != holds(answer) {
                    continue 'steps;
                }
            }
            return Ok(Some(step));
        }
        Ok(None)
    }

    pub(crate) fn action_names(&self, output: usize) -> Vec<String> {
        self.outputs[output].iter().map(|&action| self.action_name(action).to_owned()).collect()
    }

    pub(crate) fn edge_of(&self, step: &Step) -> Edge {
        let action = if let [first, ..] = *self.outputs[step.output] { Some(first) } else { None };
        Edge { target: step.target, action }
    }

    /// The steps of events that are not ignored.
    pub(crate) fn moves(&self, state: StateId) -> impl Iterator<Item = &Step> {
        self.row(state).iter().filter(|step| !self.ignored[step.event.index()])
    }

    /// The lists of actions that the start or some step proposes.
    pub(crate) fn used_outputs(&self) -> impl Iterator<Item = &[ActionId]> {
        let mut used = vec![false; self.outputs.len()];
        used[self.start_output] = true;
        for step in &self.steps {
            used[step.output] = true;
        }
        self.outputs.iter().zip(used).filter_map(|(output, used)| used.then_some(&output[..]))
    }

    /// What a pass over all steps costs the work budget, in cells.
    pub(crate) fn size(&self) -> usize {
        (self.steps.len() + self.statechart().map_or(0, |nested| nested.proposals / 2)).max(self.cells.len() - 1)
    }
}

/// The place of `name` in a sorted list.
pub(crate) fn position(sorted: &[String], name: &str) -> Option<usize> {
    sorted.binary_search_by(|other| other.as_str().cmp(name)).ok()
}
