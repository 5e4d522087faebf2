//! The product of some rules of a system. Leaving rules out only adds runs.

use std::collections::BTreeSet;

use crate::chart::answers::Answer;
use crate::chart::system::{Member, System};
use crate::chart::{ActionId, Chart, EventId, State, StateId, Step};
use crate::search::interner::Interner;
use crate::settings::{Budget, Budgeted, OutOfBudget};

pub(crate) struct Part {
    /// It has the system's actions and guards, and some of its events.
    pub(crate) chart: Chart,
    /// For each of its events, the system's.
    pub(crate) events: Vec<EventId>,
    /// Sorted.
    pub(crate) members: Vec<usize>,
    /// For each member, its own state in each state of the chart.
    pub(crate) own_states: Vec<Vec<StateId>>,
}

impl Part {
    /// `whole` has the system's names. The part has the members' events and the `further` ones.
    pub(crate) fn new(
        whole: &Chart,
        system: &System,
        members: &BTreeSet<usize>,
        further: &[EventId],
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let chosen: Vec<&Member> = members.iter().map(|&member| &system.members[member]).collect();
        let mut events = further.to_vec();
        for member in &chosen {
            events.extend(&member.events);
        }
        let own_events = events.len() - further.len();
        events.sort();
        events.dedup();
        budget.spend(
            500 + 3 * Budget::LOOKUP * (own_events + further.len())
                + Budget::LOOKUP * (whole.actions.len() + whole.guards.len()),
        )?;
        let mut receivers = vec![Vec::new(); events.len()];
        for (place, member) in chosen.iter().enumerate() {
            for (own, event) in member.chart.events().zip(&member.events) {
                receivers[events.partition_point(|other| other < event)].push((place, own));
            }
        }
        let names = events.iter().map(|&event| whole.event_name(event).to_owned()).collect();
        let mut chart = Chart::empty(names, vec![false; events.len()], whole.actions.clone());
        chart.guards.clone_from(&whole.guards);
        let mut builder = Builder::new(&chosen, chart, budget);
        let mut own_states = vec![Vec::new(); chosen.len()];
        while builder.chart.states.len() < builder.tuples.len() {
            builder.add_state(&mut own_states)?;
            for (own, (receivers, &event)) in receivers.iter().zip(&events).enumerate() {
                if !system.receivers[event.index()].is_empty() || whole.is_ignored(event) {
                    builder.combine(EventId::new(own), receivers)?;
                }
                builder.chart.end_cell();
            }
        }
        let Builder { mut chart, answer_lists, .. } = builder;
        chart.answers = answer_lists.into_lists();
        Ok(Self { chart, events, members: members.iter().copied().collect(), own_states })
    }
}

struct Builder<'a> {
    members: &'a [&'a Member],
    chart: Chart,
    budget: &'a mut Budget,
    tuples: Interner,
    answer_lists: Interner,
    outputs: Interner,
    /// The step that is being put together: where it ends, its answers and its actions.
    tuple: Vec<usize>,
    answers: Vec<Answer>,
    actions: Vec<ActionId>,
}

impl<'a> Builder<'a> {
    fn new(members: &'a [&'a Member], chart: Chart, budget: &'a mut Budget) -> Self {
        let tuple = members.iter().map(|member| member.chart.start.index()).collect();
        let tuples = Interner::new();
        let answer_lists = Interner::new();
        let outputs = Interner::new();
        let mut this = Self {
            members,
            chart,
            budget,
            tuples,
            answer_lists,
            outputs,
            tuple,
            answers: Vec::new(),
            actions: Vec::new(),
        };
        this.tuples.intern(&this.tuple);
        this.answer_lists.intern(&[]);
        for member in members {
            member.propose(member.chart.start_output, &mut this.actions);
        }
        this.chart.start_output = this.output();
        this.actions.clear();
        this
    }

    fn output(&mut self) -> usize {
        match self.actions[..] {
            [] => 0,
            [only] => only.index() + 1,
            _ => {
                let several =
                    self.outputs.intern(&self.actions.iter().map(|action| action.index()).collect::<Vec<usize>>());
                let output = 1 + self.chart.actions.len() + several;
                self.chart.outputs.extend((output == self.chart.outputs.len()).then(|| self.actions.clone().into()));
                output
            }
        }
    }

    fn add_state(&mut self, own_states: &mut [Vec<StateId>]) -> Budgeted<()> {
        if self.tuples.len() > usize::from(u16::MAX) {
            return Err(OutOfBudget::Multiplying);
        }
        self.budget.spend(3 * Budget::LOOKUP + 6 * self.members.len() + 4 * self.chart.events.len())?;
        let number = self.chart.states.len();
        self.tuple.copy_from_slice(self.tuples.get(number));
        let mut state = State { name: format!("s{number}"), action: None, accepting: true, may_end: true };
        for (at, member) in self.members.iter().enumerate() {
            let own = self.tuple[at];
            own_states[at].push(StateId::new(own));
            state.accepting &= member.chart.states[own].accepting;
            state.may_end &= member.chart.states[own].may_end;
        }
        self.chart.states.push(state);
        Ok(())
    }

    /// Adds a step for each way that the receivers' own steps fit together.
    fn combine(&mut self, event: EventId, receivers: &[(usize, EventId)]) -> Budgeted<()> {
        let [(place, own), later @ ..] = receivers else {
            self.budget.spend(10 + self.tuple.len() / 2 + 4 * (self.answers.len() + self.actions.len()))?;
            let target = StateId::new(self.tuples.intern(&self.tuple));
            let output = self.output();
            let answers = if self.answers.is_empty() { 0 } else { self.answer_lists.intern(&self.answers) };
            self.chart.steps.push(Step { event, target, answers, output });
            return Ok(());
        };
        let member = self.members[*place];
        let state = self.tuple[*place];
        let asked = self.answers.len();
        let proposed = self.actions.len();
        for step in member.chart.cell(StateId::new(state), *own) {
            self.budget.spend(6 + asked + proposed)?;
            if step.answers == 0 || member.answers(step).all(|answer| !self.answers.contains(&(answer ^ 1))) {
                for answer in member.answers(step) {
                    self.answers.extend((!self.answers.contains(&answer)).then_some(answer));
                }
                if step.output != 0 {
                    member.propose(step.output, &mut self.actions);
                }
                self.tuple[*place] = step.target.index();
                self.combine(event, later)?;
                self.answers.truncate(asked);
                self.actions.truncate(proposed);
            }
        }
        self.tuple[*place] = state;
        Ok(())
    }
}
