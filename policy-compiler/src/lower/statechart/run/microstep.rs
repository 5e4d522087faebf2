//! Takes the chosen rows: all exits, then the rows' effects, then all entries.

use super::{Halt, Interpreter};
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::lower::statechart::plan::Plan;
use crate::model::statechart::hierarchy::{Arm, Effect, Signal};
use crate::settings::{Budget, Budgeted};
use crate::syntax::statechart::NodeKind;

impl Interpreter<'_> {
    pub(super) fn microstep(&mut self) -> Result<(), Halt> {
        let mut chosen = std::mem::take(&mut self.chosen);
        let mut leaving = std::mem::take(&mut self.leaving);
        for domain in chosen.iter().filter_map(|choice| choice.domain) {
            self.journal.bits.list(domain + 1, self.hierarchy.nodes[domain].end, &mut leaving);
        }
        if chosen.len() > 1 {
            leaving.sort_unstable();
        }
        self.budget.spend(2 * Budget::LOOKUP * (chosen.len() + leaving.len()))?;
        if !self.hierarchy.calls.is_empty() {
            self.queue_calls(&chosen, &leaving)?;
        }
        if !self.layout.memories.is_empty() {
            for &state in &leaving {
                self.remember(state, &leaving)?;
            }
        }
        while let Some(state) = leaving.pop() {
            self.exit(state)?;
        }
        for choice in &chosen {
            self.taken.push(choice.branch.number);
            if let Some(then) = &choice.branch.then {
                self.carry_out(&then.effects)?;
            }
        }
        // No two domains overlap, so this is the order of the text.
        if chosen.len() > 1 {
            chosen.sort_by_key(|choice| choice.domain);
        }
        for choice in &chosen {
            let (Some(domain), Some(then)) = (choice.domain, &choice.branch.then) else { continue };
            if let Some(plan) = self.plans[choice.branch.number].clone() {
                self.enter(&plan)?;
            } else {
                let plan = Plan::new(self.hierarchy, domain, &then.targets, &|history| {
                    self.layout.recall(history, &self.journal.bits)
                });
                self.budget.spend(plan.cost(self.hierarchy))?;
                self.note_restarted_timers(&plan);
                self.enter(&plan)?;
            }
        }
        (self.chosen, self.leaving) = (chosen, leaving);
        Ok(())
    }

    fn remember(&mut self, state: usize, leaving: &[usize]) -> Budgeted<()> {
        let layout = self.layout;
        let nodes = &self.hierarchy.nodes;
        if !nodes[state].histories.is_empty() {
            self.note_interrupted_timers(state, leaving);
        }
        for &history in &nodes[state].histories {
            self.budget.spend(Budget::LOOKUP + 8 * leaving.len())?;
            layout.forget(history, &mut self.journal.bits);
            let is_deep = nodes[history].kind == NodeKind::History { deep: true };
            for &inner in leaving {
                if if is_deep {
                    layout.innermost.has(inner) && self.hierarchy.is_inside(inner, state)
                } else {
                    nodes[inner].parent == state
                } {
                    self.journal.bits.insert(layout.memory_bit(history, inner));
                }
            }
        }
        Ok(())
    }

    fn exit(&mut self, state: usize) -> Result<(), Halt> {
        let node = &self.hierarchy.nodes[state];
        self.carry_out(&node.exit)?;
        self.journal.bits.remove(state);
        if !self.backlog.calls.is_empty() {
            self.backlog.calls.retain(|&call| self.hierarchy.calls[call].state != state);
        }
        for &timer in &node.timers {
            self.journal.bits.remove(self.layout.timer_bit(timer));
        }
        Ok(())
    }

    pub(super) fn enter(&mut self, plan: &Plan) -> Result<(), Halt> {
        let nodes = &self.hierarchy.nodes[..];
        self.budget.spend((Budget::LOOKUP + 4 * plan.defaults.len()) * plan.states.len())?;
        for &state in &plan.states {
            let node = &nodes[state];
            self.journal.bits.insert(state);
            self.entered[state] = true;
            if let Some(owner) = self.layout.owners[state] {
                self.actions.push(self.alphabet.actions.len() + self.hierarchy.timers.len() + owner);
            }
            for &timer in &node.timers {
                self.start_timer(timer)?;
            }
            self.carry_out(&node.entry)?;
            // A state's own `start` comes before its history's.
            for &default in &plan.defaults {
                if default == state || (nodes[default].is_history() && nodes[default].parent == state) {
                    self.carry_out(&nodes[default].start.effects)?;
                }
            }
            if matches!(node.kind, NodeKind::Final) && node.parent != 0 {
                self.backlog.raised.push_back(self.layout.channel(Signal::Done(node.parent)));
                let around = nodes[node.parent].parent;
                self.budget.spend(8 * (nodes[around].end - around))?;
                if nodes[around].kind == NodeKind::Parallel && self.is_done(around) {
                    self.backlog.raised.push_back(self.layout.channel(Signal::Done(around)));
                }
            }
        }
        Ok(())
    }

    fn is_done(&self, state: usize) -> bool {
        let nodes = &self.hierarchy.nodes;
        let node = &self.hierarchy.nodes[state];
        if node.kind == NodeKind::Parallel {
            node.children.iter().all(|&region| self.is_done(region))
        } else {
            node.children.iter().any(|&child| nodes[child].kind == NodeKind::Final && self.journal.bits.has(child))
        }
    }

    fn start_timer(&mut self, number: usize) -> Result<(), Halt> {
        let layout = self.layout;
        let timer = &self.hierarchy.timers[number];
        let namesakes = &layout.timers[timer.event.index()];
        self.budget.spend(Budget::LOOKUP + 4 * namesakes.len())?;
        if let Some(&other) = namesakes.iter().find(|&&other| self.journal.bits.has(layout.timer_bit(other))) {
            let message = format!(
                "two timers that can run at once are both called {}",
                quoted(self.alphabet.event_name(timer.event))
            );
            return Err(Diagnostic::new(Kind::Name, message)
                .at(timer.span.clone())
                .labelled(self.hierarchy.timers[other].span.clone(), "the other")
                .with_help("give each a name of its own: `after 5s as name`")
                .into());
        }
        self.journal.bits.insert(layout.timer_bit(number));
        self.started.push(number);
        Ok(())
    }

    fn carry_out_an_arm(&mut self, arms: &[Arm]) -> Result<(), Halt> {
        for Arm { condition, effects } in arms {
            match condition {
                Some((condition, place)) if !self.holds(condition, place)? => {}
                _ => return self.carry_out(effects),
            }
        }
        Ok(())
    }

    pub(super) fn carry_out(&mut self, mut effects: &[Effect]) -> Result<(), Halt> {
        while let [effect, later @ ..] = effects {
            effects = later;
            self.budget.spend(10)?;
            match effect {
                Effect::Act(action) => self.actions.push(action.index()),
                Effect::Raise(signal) => self.backlog.raised.push_back(self.layout.channel(*signal)),
                Effect::If(arms) => self.carry_out_an_arm(arms)?,
                Effect::SetFlag(variable, condition, place) => {
                    let holds = self.holds(condition, place)?;
                    self.journal.set_flag(*variable, holds);
                }
                Effect::Set(assignment, place) => {
                    self.budget.spend(Budget::LOOKUP + 8 * assignment.value.size())?;
                    let value = self.journal.set(assignment);
                    let variable = &self.hierarchy.variables[assignment.variable];
                    if !variable.admits(value) {
                        let (least, greatest) = variable.bounds();
                        let message = format!(
                            "this can set {} to {value}, outside its range {least}..={greatest}",
                            quoted(&variable.name)
                        );
                        return Err(Diagnostic::new(Kind::OutOfRange, message)
                            .at(place.clone())
                            .with_help("put a condition on the row, keep the value inside with `min`, `max` or `%`, or widen the range").into());
                    }
                }
            }
        }
        Ok(())
    }
}
