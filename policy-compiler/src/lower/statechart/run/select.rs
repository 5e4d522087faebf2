//! Chooses the rows that take a signal, as in `selectTransitions` and `removeConflictingTransitions`.

use std::rc::Rc;

use super::{Halt, Interpreter};
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::lower::statechart::plan::{Plan, effective};
use crate::model::condition::Condition;
use crate::model::statechart::hierarchy::{Branch, Move, Row, Trigger};
use crate::settings::{Budget, Budgeted};

/// What rows are chosen for.
#[derive(Clone, Copy)]
pub(super) struct Stimulus {
    pub(super) channel: usize,
    pub(super) is_from_outside: bool,
    /// The timer that has fired.
    pub(super) timer: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub(super) source: usize,
    pub(super) row: &'a Row,
    pub(super) branch: &'a Branch,
    /// `None` unless it has targets.
    pub(super) domain: Option<usize>,
}

impl<'a> Interpreter<'a> {
    /// Fills `chosen`, and says whether any row takes the stimulus and none refuses it.
    pub(super) fn select(&mut self, stimulus: Stimulus) -> Result<bool, Halt> {
        let layout = self.layout;
        let count = self.visited.len();
        let listeners = &layout.listeners[stimulus.channel];
        self.budget.spend(10 + count / 32)?;
        let Some(first) = self.journal.bits.next_shared(listeners, 0, count) else { return Ok(false) };
        self.chosen.clear();
        if self.journal.bits.next_shared(listeners, first + 1, count).is_none() {
            self.choose_in(first, stimulus)?;
        } else {
            self.selections += 1;
            let mut from = 0;
            while let Some(mut state) = self.journal.bits.next_shared(&layout.innermost, from, count) {
                from = state + 1;
                while self.visited[state] != self.selections {
                    self.visited[state] = self.selections;
                    self.budget.spend(6)?;
                    if listeners.has(state) && self.choose_in(state, stimulus)? {
                        break;
                    }
                    state = self.hierarchy.nodes[state].parent;
                }
            }
        }
        if self.chosen.iter().any(|choice| choice.branch.then.is_none()) {
            self.reason = self.chosen.iter().find_map(|choice| choice.branch.reason);
            return Ok(false);
        }
        match self.chosen[..] {
            [] => Ok(false),
            [_] => Ok(true),
            _ => self.resolve_conflicts(stimulus).map(|()| true),
        }
    }

    /// Whether a row of `state` takes the stimulus.
    fn choose_in(&mut self, source: usize, stimulus: Stimulus) -> Result<bool, Halt> {
        let listed = &self.layout.rows[source][..];
        let rows = &self.hierarchy.nodes[source].rows[..];
        let mut at =
            if listed.len() > 8 { listed.partition_point(|&(channel, _)| channel < stimulus.channel) } else { 0 };
        let mut taken: Option<&'a Row> = None;
        while at < listed.len() && listed[at].0 <= stimulus.channel {
            let channel = listed[at].0;
            let row = &rows[listed[at].1];
            at += 1;
            let applies = match row.trigger {
                Trigger::Else => stimulus.is_from_outside,
                Trigger::Timer(timer) => stimulus.timer == Some(timer),
                Trigger::On(_) | Trigger::Always => true,
            };
            if channel != stimulus.channel || !applies {
                continue;
            }
            self.budget.spend(Budget::LOOKUP)?;
            if let Some(first) = taken {
                self.rule_out(source, [first, row], stimulus)?;
            } else if self.choose_row(source, row)? {
                taken = Some(row);
                if self.hierarchy.ordered {
                    break;
                }
            }
        }
        Ok(taken.is_some())
    }

    /// Whether a branch of `row` is true. The first that is joins `chosen`.
    pub(super) fn choose_row(&mut self, source: usize, row: &'a Row) -> Result<bool, Halt> {
        for branch in &row.branches {
            match &branch.condition {
                Some(condition) if !self.holds(condition, &row.span)? => {}
                _ => {
                    let domain = self.domain(source, branch)?;
                    self.chosen.push(Choice { source, row, branch, domain });
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Fails if any answers let the second row take the stimulus too.
    fn rule_out(&mut self, source: usize, rows: [&Row; 2], stimulus: Stimulus) -> Result<(), Halt> {
        self.journal.is_checking = true;
        for branch in &rows[1].branches {
            let condition = branch.condition.as_ref().unwrap_or(&Condition::Always(true));
            if let Some(answers) =
                condition.witness(true, &mut self.journal, &self.answers[..self.asked], self.budget)?
            {
                self.answers = answers;
                let place = if source == 0 {
                    "outside every state".to_owned()
                } else {
                    format!("of state {}", quoted(&self.hierarchy.nodes[source].name))
                };
                let message = format!("two rows {place} can {} at once", self.taking(stimulus));
                let help = "join them with `else`, or make their conditions exclude each other";
                return Err(self.ambiguous(source, &message, rows, help).into());
            }
        }
        self.journal.is_checking = false;
        Ok(())
    }

    fn domain(&mut self, source: usize, branch: &Branch) -> Budgeted<Option<usize>> {
        if let Some(plan) = &self.plans[branch.number] {
            return Ok(Some(plan.domain));
        }
        let Some(Move { targets, within, .. }) = branch.then.as_ref().filter(|then| !then.targets.is_empty()) else {
            return Ok(None);
        };
        let recall = |history: usize| self.layout.recall(history, &self.journal.bits);
        let domain = self.hierarchy.domain(source, *within, &effective(self.hierarchy, targets, &recall));
        let plan = Plan::new(self.hierarchy, domain, targets, &recall);
        self.budget.spend(plan.cost(self.hierarchy))?;
        if plan.histories.is_empty() {
            self.plans[branch.number] = Some(Rc::new(plan));
        }
        Ok(Some(domain))
    }

    /// Of two rows that would leave the same state, the inner one stays, or else the earlier.
    fn resolve_conflicts(&mut self, stimulus: Stimulus) -> Result<(), Halt> {
        let hierarchy = self.hierarchy;
        self.budget.spend(Budget::LOOKUP * self.chosen.len() * self.chosen.len())?;
        let leaves = |one: &Choice<'_>, other: &Choice<'_>| {
            one.domain.is_some_and(|domain| hierarchy.is_inside(other.source, domain))
        };
        let clash = |one: &Choice<'_>, other: &Choice<'_>| matches!((one.domain, other.domain), (Some(a), Some(b)) if a == b || hierarchy.is_inside(a, b) || hierarchy.is_inside(b, a));
        let mut kept: Vec<Choice<'a>> = Vec::new();
        for (at, choice) in self.chosen.iter().enumerate() {
            for earlier in self.chosen[..at].iter().filter(|_| !hierarchy.ordered) {
                let are_nested = hierarchy.is_inside(choice.source, earlier.source)
                    || hierarchy.is_inside(earlier.source, choice.source);
                if !are_nested && (leaves(choice, earlier) || leaves(earlier, choice)) {
                    let [one, other] = [earlier, choice].map(|choice| quoted(&hierarchy.nodes[choice.source].name));
                    let message = format!(
                        "rows of {one} and {other} can {} at once, and one leaves the other's state",
                        self.taking(stimulus)
                    );
                    let help = "keep one, or put the leaving row on the `parallel` and raise an event for it";
                    return Err(self.ambiguous(choice.source, &message, [earlier.row, choice.row], help).into());
                }
            }
            if kept.iter().all(|earlier| !clash(choice, earlier) || hierarchy.is_inside(choice.source, earlier.source))
            {
                kept.retain(|earlier| !clash(choice, earlier));
                kept.push(*choice);
            }
        }
        self.chosen = kept;
        Ok(())
    }

    /// Such as "take 'stop'".
    fn taking(&self, stimulus: Stimulus) -> String {
        let events = &self.alphabet.events;
        let internal = &self.hierarchy.internal;
        let name = match stimulus.channel.checked_sub(events.len() + internal.len()) {
            Some(state) => self.hierarchy.nodes.get(state).map(|node| format!("done({})", node.name)),
            None => {
                Some(events.get(stimulus.channel).unwrap_or_else(|| &internal[stimulus.channel - events.len()]).clone())
            }
        };
        name.map_or("be taken".to_owned(), |name| format!("take {}", quoted(&name)))
    }

    fn ambiguous(&self, state: usize, message: &str, rows: [&Row; 2], help: &str) -> Diagnostic {
        let kind = Kind::Ambiguous { state: self.hierarchy.nodes[state].name.clone(), actions: Vec::new() };
        Diagnostic::new(kind, format!("the statechart is ambiguous: {message}"))
            .labelled(rows[1].span.clone(), "this row")
            .labelled(rows[0].span.clone(), "and this one")
            .with_help(format!("{help}; with `statechart ordered`, the order in the text decides"))
    }
}
