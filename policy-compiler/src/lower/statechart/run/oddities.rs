//! Notes what steps do that their author may not expect. It spends no budget, and costs less than the step itself.

use std::collections::BTreeSet;

use super::Run;
use crate::chart::EventId;
use crate::chart::statechart::model::{Model, Row, Trigger};
use crate::lower::facts::Oddity;
use crate::lower::statechart::plan::Plan;
use crate::search::bits::Bits;
use crate::syntax::name::Span;

/// Over all steps.
pub(in crate::lower::statechart) struct Oddities {
    /// Each place once, in the order of finding.
    pub(in crate::lower::statechart) found: Vec<Oddity>,
    stale_places: BTreeSet<usize>,
    /// The timers that a history has started again.
    restarted: Bits,
    /// The timers whose state a history has remembered, other than in the step of that very timer.
    interrupted: Bits,
    /// The states with an `on else refuse` that no row has got past yet.
    lockouts: Bits,
}

impl Oddities {
    pub(super) fn new(model: &Model) -> Self {
        let mut lockouts = Bits::new(model.nodes.len());
        for state in (0..model.nodes.len()).filter(|&state| lockout(model, state).is_some()) {
            lockouts.insert(state);
        }
        let [restarted, interrupted] = [(); 2].map(|()| Bits::new(model.timers.len()));
        Self { found: Vec::new(), stale_places: BTreeSet::new(), restarted, interrupted, lockouts }
    }

    /// A timer that is the only way out of its state has no time left to lose.
    pub(in crate::lower::statechart) fn is_harmless(&self, oddity: &Oddity) -> bool {
        matches!(oddity, Oddity::RestartedTimer { timer, .. } if !self.interrupted.has(*timer))
    }
}

fn lockout(model: &Model, state: usize) -> Option<&Row> {
    let refuses = |row: &&Row| row.trigger == Trigger::Else && row.branches.iter().any(|branch| branch.then.is_none());
    model.nodes[state].rows.iter().find(refuses)
}

impl Run<'_> {
    pub(super) fn note_stale_guard(&mut self, guard: usize, place: &Span) {
        if let Some(&action) = self.actions.iter().rfind(|&&task| task < self.chart.actions.len())
            && self.oddities.stale_places.insert(place.start)
        {
            self.oddities.found.push(Oddity::StaleGuard { place: place.clone(), guard, action });
        }
    }

    /// `owner` has a history, and is among the states that the step is `leaving`.
    pub(super) fn note_interrupted_timers(&mut self, owner: usize, leaving: &[usize]) {
        let model = self.model;
        for &state in leaving.iter().filter(|&&state| state == owner || model.is_inside(state, owner)) {
            for &timer in model.nodes[state].timers.iter().filter(|&&timer| Some(timer) != self.fired) {
                self.oddities.interrupted.insert(timer);
            }
        }
    }

    pub(super) fn note_restarted_timers(&mut self, plan: &Plan) {
        let model = self.model;
        for &history in plan.histories.iter().filter(|history| !plan.defaults.contains(history)) {
            let owner = model.nodes[history].parent;
            for &state in plan.states.iter().filter(|&&state| state == owner || model.is_inside(state, owner)) {
                for &timer in &model.nodes[state].timers {
                    if !self.oddities.restarted.has(timer) {
                        self.oddities.restarted.insert(timer);
                        let place = model.timers[timer].span.clone();
                        self.oddities.found.push(Oddity::RestartedTimer { place, state, history, timer });
                    }
                }
            }
        }
    }

    /// After rows were chosen for an event from outside: those that were reached past an `on else refuse`.
    pub(super) fn note_overridden_refusals(&mut self, event: EventId) {
        let model = self.model;
        for choice in self.chosen.iter().filter(|choice| choice.row.trigger != Trigger::Else) {
            let mut from = choice.source + 1;
            while let Some(state) =
                self.journal.bits.next_shared(&self.oddities.lockouts, from, model.nodes[choice.source].end)
            {
                from = state + 1;
                // The search for a row ended there, and did not get as far as this one.
                let is_taken_inside = self.chosen.iter().any(|it| {
                    it.source == state
                        || model.is_inside(it.source, state)
                        || (model.is_inside(state, it.source) && model.is_inside(it.source, choice.source))
                });
                if let Some(refusal) = lockout(model, state).filter(|_| !is_taken_inside) {
                    self.oddities.lockouts.remove(state);
                    let place = refusal.span.clone();
                    let winner = choice.row.span.clone();
                    self.oddities.found.push(Oddity::OverriddenRefusal { place, state, event, winner });
                }
            }
        }
    }
}
