//! The steps that the program around a policy may fail to take.

use crate::model::{ActionId, Chart, EventId, StateId, Step};

/// Why a step cannot be counted on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    /// A contract blocks it, and the machine does not move.
    Blocked,
    /// One of its actions fails. The machine has moved, and its runner takes nothing more.
    Failed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Risk {
    pub(crate) cause: Cause,
    pub(crate) action: ActionId,
}

#[derive(Clone)]
pub(crate) struct Risks {
    /// For each action, whether a contract can block it.
    pub(crate) blockable: Vec<bool>,
    /// For each action, whether it can fail.
    pub(crate) fallible: Vec<bool>,
    /// For each action, whether it awaits. That is no risk, for only the caller can drop its future.
    pub(crate) awaiting: Vec<bool>,
    /// The timers that a runner fires, sorted. While one is due, it takes nothing else.
    pub(crate) timers: Vec<EventId>,
}

impl Risks {
    pub(crate) fn is_empty(&self) -> bool {
        !self.blockable.contains(&true) && !self.fallible.contains(&true)
    }

    /// The actions that have this cause.
    pub(crate) fn by_cause(&mut self, cause: Cause) -> &mut [bool] {
        match cause {
            Cause::Blocked => &mut self.blockable,
            Cause::Failed => &mut self.fallible,
        }
    }

    pub(crate) fn block(&self, actions: &[ActionId]) -> Option<Risk> {
        let action = *actions.iter().find(|action| self.blockable[action.index()])?;
        Some(Risk { cause: Cause::Blocked, action })
    }

    pub(crate) fn failure(&self, actions: &[ActionId]) -> Option<Risk> {
        let action = *actions.iter().find(|action| self.fallible[action.index()])?;
        Some(Risk { cause: Cause::Failed, action })
    }

    /// The first risk to a step with these actions. Contracts are asked before any action runs.
    pub(crate) fn of(&self, actions: &[ActionId]) -> Option<Risk> {
        self.block(actions).or_else(|| self.failure(actions))
    }

    /// The actions before the first that can fail.
    pub(crate) fn before_failure<'a>(&self, actions: &'a [ActionId]) -> &'a [ActionId] {
        &actions[..actions.iter().take_while(|action| !self.fallible[action.index()]).count()]
    }

    /// A timer's step that can be blocked in `state`. The timer then stays due, and holds up every other step.
    pub(crate) fn blocked_timer(&self, chart: &Chart, state: StateId) -> Option<(Step, Risk)> {
        let mut steps = self.timers.iter().flat_map(|&timer| chart.cell(state, timer));
        steps.find_map(|step| Some((*step, self.block(&chart.outputs[step.output])?)))
    }

    /// For each state, whether it has a [`blocked_timer`](Self::blocked_timer).
    pub(crate) fn stuck_states(&self, chart: &Chart) -> Vec<bool> {
        chart.states().map(|state| self.blocked_timer(chart, state).is_some()).collect()
    }

    /// These risks for a chart that has only `events`, and all actions.
    pub(crate) fn projected(&self, events: &[EventId]) -> Self {
        let timers = (0..events.len()).filter(|&own| self.timers.binary_search(&events[own]).is_ok());
        Self { timers: timers.map(EventId::new).collect(), ..self.clone() }
    }
}
