//! Notes what steps do that their author may not expect. It spends no budget, and costs less than the step itself.

use std::collections::BTreeSet;

use super::Interpreter;
use super::select::Choice;
use crate::lower::facts::Hazard;
use crate::lower::statechart::plan::Plan;
use crate::model::EventId;
use crate::model::statechart::hierarchy::{Hierarchy, Row, Trigger};
use crate::search::bits::Bits;
use crate::syntax::name::Span;
use crate::syntax::statechart::NodeKind;

/// Over all steps.
pub(in crate::lower::statechart) struct Hazards {
    /// Each place once, in the order of finding.
    pub(in crate::lower::statechart) found: Vec<Hazard>,
    stale_places: BTreeSet<usize>,
    /// The timers that a history has started again.
    restarted: Bits,
    /// The timers whose state a history has remembered, other than in the step of that very timer.
    interrupted: Bits,
    /// The states with an `on else refuse` that no row has got past yet.
    lockouts: Bits,
}

impl Hazards {
    pub(super) fn new(hierarchy: &Hierarchy) -> Self {
        let mut lockouts = Bits::new(hierarchy.nodes.len());
        for state in (0..hierarchy.nodes.len()).filter(|&state| lockout(hierarchy, state).is_some()) {
            lockouts.insert(state);
        }
        let [restarted, interrupted] = [(); 2].map(|()| Bits::new(hierarchy.timers.len()));
        Self { found: Vec::new(), stale_places: BTreeSet::new(), restarted, interrupted, lockouts }
    }

    /// A timer that is the only way out of its state has no time left to lose.
    pub(in crate::lower::statechart) fn is_harmless(&self, hazard: &Hazard) -> bool {
        matches!(hazard, Hazard::RestartedTimer { timer, .. } if !self.interrupted.has(*timer))
    }
}

fn lockout(hierarchy: &Hierarchy, state: usize) -> Option<&Row> {
    let refuses = |row: &&Row| row.trigger == Trigger::Else && row.branches.iter().any(|branch| branch.then.is_none());
    hierarchy.nodes[state].rows.iter().find(refuses)
}

/// Whether the row only leads into `state`, so that taking it there changes and proposes nothing.
fn only_enters(hierarchy: &Hierarchy, choice: &Choice<'_>, state: usize) -> bool {
    let (Some(then), Some(domain)) = (&choice.branch.then, choice.domain) else { return false };
    let mut left = std::iter::once(state).chain(hierarchy.ancestors(state).take_while(|&it| it != domain));
    let is_plain = |state: usize| {
        let node = &hierarchy.nodes[state];
        node.kind == NodeKind::State && node.entry.is_empty() && node.exit.is_empty() && node.timers.is_empty()
    };
    then.targets == [state]
        && then.effects.is_empty()
        && hierarchy.nodes[state].children.is_empty()
        && left.all(is_plain)
}

/// Whether the timer repeats, or always enters its own state again. It is a beat then, and no deadline.
fn is_periodic(hierarchy: &Hierarchy, timer: usize) -> bool {
    let state = hierarchy.timers[timer].state;
    let rows = hierarchy.nodes[state].rows.iter().filter(|row| row.trigger == Trigger::Timer(timer));
    hierarchy.timers[timer].repeats
        || rows
            .flat_map(|row| &row.branches)
            .all(|branch| branch.then.as_ref().is_some_and(|then| then.targets == [state]))
}

impl Interpreter<'_> {
    pub(super) fn note_stale_guard(&mut self, guard: usize, place: &Span) {
        if let Some(&action) = self.actions.iter().rfind(|&&task| task < self.alphabet.actions.len())
            && self.hazards.stale_places.insert(place.start)
        {
            self.hazards.found.push(Hazard::StaleGuard { place: place.clone(), guard, action });
        }
    }

    /// `owner` has a history, and is among the states that the step is `leaving`.
    pub(super) fn note_interrupted_timers(&mut self, owner: usize, leaving: &[usize]) {
        let hierarchy = self.hierarchy;
        for &state in leaving.iter().filter(|&&state| state == owner || hierarchy.is_inside(state, owner)) {
            for &timer in hierarchy.nodes[state].timers.iter().filter(|&&timer| Some(timer) != self.fired) {
                self.hazards.interrupted.insert(timer);
            }
        }
    }

    pub(super) fn note_restarted_timers(&mut self, plan: &Plan) {
        let hierarchy = self.hierarchy;
        for &history in plan.histories.iter().filter(|history| !plan.defaults.contains(history)) {
            let owner = hierarchy.nodes[history].parent;
            for &state in plan.states.iter().filter(|&&state| state == owner || hierarchy.is_inside(state, owner)) {
                for &timer in &hierarchy.nodes[state].timers {
                    if !self.hazards.restarted.has(timer) {
                        self.hazards.restarted.insert(timer);
                        if !is_periodic(hierarchy, timer) {
                            let place = hierarchy.timers[timer].span.clone();
                            self.hazards.found.push(Hazard::RestartedTimer { place, state, history, timer });
                        }
                    }
                }
            }
        }
    }

    /// After rows were chosen for an event from outside: those that were reached past an `on else refuse`.
    pub(super) fn note_overridden_refusals(&mut self, event: EventId) {
        let hierarchy = self.hierarchy;
        for choice in self.chosen.iter().filter(|choice| choice.row.trigger != Trigger::Else) {
            let mut from = choice.source + 1;
            while let Some(state) =
                self.journal.bits.next_shared(&self.hazards.lockouts, from, hierarchy.nodes[choice.source].end)
            {
                from = state + 1;
                // The search for a row ended there, and did not get as far as this one.
                let is_taken_inside = self.chosen.iter().any(|it| {
                    it.source == state
                        || hierarchy.is_inside(it.source, state)
                        || (hierarchy.is_inside(state, it.source) && hierarchy.is_inside(it.source, choice.source))
                });
                if let Some(refusal) = lockout(hierarchy, state).filter(|_| !is_taken_inside)
                    && !only_enters(hierarchy, choice, state)
                {
                    self.hazards.lockouts.remove(state);
                    let place = refusal.span.clone();
                    let winner = choice.row.span.clone();
                    self.hazards.found.push(Hazard::OverriddenRefusal { place, state, event, winner });
                }
            }
        }
    }
}
