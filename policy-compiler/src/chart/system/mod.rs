//! Rules that are never multiplied out. Each is a chart over its own names.

use std::sync::Arc;

use super::answers::{Answer, answer, guard_of, holds};
use super::{ActionId, Chart, EventId, State, StateId, Step, position};

/// The rules of a system.
#[derive(Debug, PartialEq, Eq)]
pub struct System {
    /// In the order in which their actions come.
    pub members: Vec<Member>,
    /// For each event, the members that receive it, each with its own id for it.
    pub receivers: Vec<Vec<(usize, EventId)>>,
}

/// One rule of a system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its name.
    pub name: String,
    /// What to tell whoever it refuses.
    pub message: Option<String>,
    /// It has just the events that the rule receives.
    pub chart: Chart,
    /// What more there is to know, if it is written as a property.
    pub property: Option<Enforced>,
    /// For each of its own events, the system's.
    pub events: Vec<EventId>,
    actions: Vec<ActionId>,
    guards: Vec<usize>,
}

/// A rule that is a property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enforced {
    /// In its canonical form.
    pub text: String,
    /// Whether it refuses nothing, and is open in the states that do not accept.
    pub is_obligation: bool,
    /// A row of events for each state: where the property's definition goes on, even after a violation.
    pub next: Vec<StateId>,
}

/// What a system does with an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// It proposes these actions.
    Handled(Vec<ActionId>),
    /// These members refuse it. There are none if no rule receives it.
    Refused(Vec<usize>),
}

impl Member {
    pub(crate) fn new(name: String, message: Option<String>, chart: Chart, property: Option<Enforced>) -> Self {
        Self { name, message, chart, property, events: Vec::new(), actions: Vec::new(), guards: Vec::new() }
    }

    /// How many bits its state takes.
    #[must_use]
    pub fn bits(&self) -> usize {
        (usize::BITS - (self.chart.states.len() - 1).leading_zeros()) as usize
    }

    /// The system's index for one of its own guards.
    #[must_use]
    pub fn guard(&self, own: usize) -> usize {
        self.guards[own]
    }

    /// The actions of one of its outputs, as the system's.
    pub(crate) fn output(&self, output: usize) -> impl Iterator<Item = ActionId> {
        self.chart.outputs[output].iter().map(|action| self.actions[action.index()])
    }

    /// The answers of one of its steps, over the system's guards.
    pub(crate) fn answers(&self, step: &Step) -> impl Iterator<Item = Answer> {
        self.chart.answers[step.answers].iter().map(|&own| answer(self.guards[guard_of(own)], holds(own)))
    }

    pub(crate) fn names_action(&self, action: ActionId) -> bool {
        self.actions.binary_search(&action).is_ok()
    }

    pub(crate) fn proposes(&self) -> bool {
        self.chart.start_output != 0 || self.chart.steps.iter().any(|step| step.output != 0)
    }

    /// Adds an output to those of the rules before it. What one of those proposes keeps its first place.
    pub(crate) fn propose(&self, output: usize, actions: &mut Vec<ActionId>) {
        let earlier = actions.len();
        for action in self.output(output) {
            if !actions[..earlier].contains(&action) {
                actions.push(action);
            }
        }
    }
}

impl System {
    /// Where each member starts.
    #[must_use]
    pub fn start(&self) -> Vec<StateId> {
        self.members.iter().map(|member| member.chart.start).collect()
    }

    /// The members' indexes in the order of their names, which is that of snapshots.
    #[must_use]
    pub fn by_name(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.members.len()).collect();
        order.sort_by_key(|&member| &self.members[member].name);
        order
    }

    /// The members, in the order of [`by_name`](Self::by_name).
    #[must_use]
    pub fn sorted_members(&self) -> Vec<&Member> {
        self.by_name().into_iter().map(|member| &self.members[member]).collect()
    }

    /// How many bits the states of all members take.
    #[must_use]
    pub fn bits(&self) -> usize {
        self.members.iter().map(Member::bits).sum()
    }

    /// The index of the member of this name.
    #[must_use]
    pub fn find(&self, name: &str) -> Option<usize> {
        self.members.iter().position(|member| member.name == name)
    }

    pub(crate) fn is_timer(&self, event: EventId) -> bool {
        matches!(self.receivers[event.index()][..], [(member, own)] if self.members[member].chart.is_timer(own))
    }
}

impl Chart {
    /// The system that this chart has the names of.
    #[doc(hidden)]
    #[must_use]
    pub fn system(&self) -> Option<&System> {
        self.system.as_deref()
    }

    /// Makes a chart with names and no state that of a system. Its names must include those of all members.
    pub(crate) fn into_system(self, members: Vec<Member>) -> Self {
        let (mut chart, system) = self.with_members(members);
        chart.system = Some(Arc::new(system));
        chart
    }

    /// The same, with the two still apart.
    pub(crate) fn with_members(mut self, mut members: Vec<Member>) -> (Self, System) {
        let mut receivers = vec![Vec::new(); self.events.len()];
        let mut start = Vec::new();
        let places =
            |own: &[String], all: &[String]| own.iter().filter_map(|name| position(all, name)).collect::<Vec<usize>>();
        for (number, member) in members.iter_mut().enumerate() {
            member.events = places(&member.chart.events, &self.events).into_iter().map(EventId::new).collect();
            member.actions = places(&member.chart.actions, &self.actions).into_iter().map(ActionId::new).collect();
            member.guards = places(&member.chart.guards, &self.guards);
            for (own, event) in member.chart.events().zip(&member.events) {
                receivers[event.index()].push((number, own));
            }
            member.propose(member.chart.start_output, &mut start);
        }
        self.start_output = self.outputs.iter().position(|output| **output == *start).unwrap_or(self.outputs.len());
        self.outputs.extend((self.start_output == self.outputs.len()).then(|| start.into()));
        self.states.push(State { name: "system".to_owned(), action: None, accepting: false, may_end: false });
        self.set_edges(&vec![None; self.events.len()]);
        (self, System { members, receivers })
    }

    /// One step of a system whose members are in `states`, as the generated code takes it. `ask` answers
    /// the guard of an index, and is not called if some rule refuses whatever the answers.
    ///
    /// # Errors
    /// The index of a guard that is needed, and that `ask` has no answer to.
    #[doc(hidden)]
    pub fn step_system(
        &self,
        states: &mut [StateId],
        event: EventId,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<Reply, usize> {
        let Some(System { members, receivers }) = self.system() else { return Ok(Reply::Refused(Vec::new())) };
        let receivers = &receivers[event.index()];
        let refusing =
            receivers.iter().filter(|&&(member, own)| members[member].chart.cell(states[member], own).is_empty());
        let mut refusing: Vec<usize> = refusing.map(|&(member, _)| member).collect();
        let is_settled = !refusing.is_empty();
        let mut steps = Vec::new();
        for &(number, own) in receivers.iter().filter(|_| !is_settled) {
            let member = &members[number];
            match member.chart.pick(states[number], own, &mut |guard| ask(member.guard(guard))) {
                Ok(Some(step)) => steps.push((number, step)),
                Ok(None) => refusing.push(number),
                Err(guard) if refusing.is_empty() => return Err(member.guard(guard)),
                Err(_) => {}
            }
        }
        if !refusing.is_empty() || (receivers.is_empty() && !self.is_ignored(event)) {
            return Ok(Reply::Refused(refusing));
        }
        let mut actions = Vec::new();
        for (member, step) in steps {
            states[member] = step.target;
            members[member].propose(step.output, &mut actions);
        }
        Ok(Reply::Handled(actions))
    }
}
