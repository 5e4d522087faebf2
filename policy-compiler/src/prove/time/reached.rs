//! The states and steps that some run in time has, each with a short way there.

use super::clockwork::Clockwork;
use super::search::{Reading, ZoneSearch};
use crate::model::{EventId, StateId, Step};
use crate::settings::{Budget, Budgeted};

/// The first node of a state at which each thing is possible.
#[derive(Clone, Default)]
struct Firsts {
    any: Option<usize>,
    /// Where no timer is due.
    quiet: Option<usize>,
    /// For the events of timers, outcomes and offers.
    own: Vec<(EventId, usize)>,
}

pub(in crate::prove) struct Reached {
    pub(super) search: ZoneSearch,
    /// The nearest first.
    pub(in crate::prove) states: Vec<StateId>,
    firsts: Vec<Firsts>,
    /// For each event.
    is_from_outside: Vec<bool>,
}

impl Reached {
    pub(in crate::prove) fn new(clockwork: &Clockwork<'_>, budget: &mut Budget) -> Budgeted<Self> {
        Self::until(clockwork, &mut |_, _| false, budget)
    }

    /// Stops early if `is_enough` says so. That sees each state with each of its own events that can come there.
    pub(super) fn until(
        clockwork: &Clockwork<'_>,
        is_enough: &mut dyn FnMut(StateId, EventId) -> bool,
        budget: &mut Budget,
    ) -> Budgeted<Self> {
        let chart = clockwork.chart;
        let mut this = Self {
            search: ZoneSearch::new(clockwork, None, budget)?,
            states: Vec::new(),
            firsts: vec![Firsts::default(); chart.states.len()],
            is_from_outside: chart.events().map(|event| clockwork.is_from_outside(event)).collect(),
        };
        for start in chart.starts() {
            this.search.add_start(clockwork, start, Reading::NONE, budget)?;
        }
        while let Some(node) = this.search.dequeue() {
            let state = this.search.nodes[node].state;
            let moves = this.search.moves(clockwork, node, budget)?;
            let firsts = &mut this.firsts[state.index()];
            if firsts.any.is_none() {
                firsts.any = Some(node);
                this.states.push(state);
            }
            firsts.quiet = firsts.quiet.or(moves.quiet.is_some().then_some(node));
            for (step, moments) in moves.iter() {
                if !clockwork.is_from_outside(step.event) && firsts.own.iter().all(|&(event, _)| event != step.event) {
                    firsts.own.push((step.event, node));
                    if is_enough(state, step.event) {
                        return Ok(this);
                    }
                }
                this.search.visit(clockwork, node, (step, moments), Reading::NONE, budget)?;
            }
        }
        Ok(this)
    }

    pub(in crate::prove) fn steps_to(&self, state: StateId) -> Vec<Step> {
        self.firsts[state.index()].any.map_or(Vec::new(), |node| self.search.trace(node))
    }

    /// The first node of `state` at which `event` can come. `None` is any event from outside.
    fn before(&self, state: StateId, event: Option<EventId>) -> Option<usize> {
        let firsts = &self.firsts[state.index()];
        match event.filter(|event| !self.is_from_outside[event.index()]) {
            Some(event) => firsts.own.iter().find(|&&(own, _)| own == event).map(|&(_, node)| node),
            None => firsts.quiet,
        }
    }

    pub(in crate::prove) fn allows(&self, state: StateId, event: Option<EventId>) -> bool {
        self.before(state, event).is_some()
    }

    pub(in crate::prove) fn steps_before(&self, state: StateId, event: Option<EventId>) -> Vec<Step> {
        self.before(state, event).map_or(Vec::new(), |node| self.search.trace(node))
    }
}
