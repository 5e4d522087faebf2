//! The steps that go on from an earlier one: a call's outcome, and the offer of an event that was kept.

use super::select::Choice;
use super::{Halt, Interpreter};
use crate::diagnostic::text::{first_names, quoted, spelled};
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::EventId;
use crate::model::statechart::hierarchy::{Row, Signal, Trigger};
use crate::syntax::statechart::NodeKind;

/// The most raised events that may wait behind a call. Each queue of them is a configuration.
const MAX_RAISED: usize = 16;
/// How many states a message lists.
const LISTED: usize = 6;

impl Interpreter<'_> {
    /// Puts the calls of the chosen branches before those that wait. `leaving` is sorted.
    pub(super) fn queue_calls(&mut self, chosen: &[Choice<'_>], leaving: &[usize]) -> Result<(), Halt> {
        for choice in chosen.iter().rev() {
            let Some(call) = choice.branch.then.as_ref().and_then(|then| then.call) else { continue };
            // The top level is never left, but it ends with a `final` of its own.
            let ends = |&state: &usize| {
                self.hierarchy.nodes[state].kind == NodeKind::Final && self.hierarchy.nodes[state].parent == 0
            };
            let leaves = |other: &&Choice<'_>| match choice.source {
                0 => other.branch.then.as_ref().is_some_and(|then| then.targets.iter().any(ends)),
                source => {
                    other.domain.is_some_and(|it| self.hierarchy.is_inside(source, it))
                        && leaving.binary_search(&source).is_ok()
                }
            };
            if let Some(other) = chosen.iter().find(leaves) {
                let state = self.hierarchy.nodes[choice.source].name.clone();
                let clash = match choice.source {
                    0 => "one row ends the machine while another makes a call".to_owned(),
                    _ => format!("one row leaves {} while another makes a call there", quoted(&state)),
                };
                let message = format!("the statechart is ambiguous: {clash}");
                return Err(Diagnostic::new(Kind::Ambiguous { state, actions: Vec::new() }, message)
                    .labelled(choice.row.span.clone(), "this row calls")
                    .labelled(other.row.span.clone(), "and this one leaves")
                    .with_help("make their conditions exclude each other, or leave in the rows of the call's outcomes")
                    .into());
            }
            self.backlog.calls.insert(0, call);
        }
        Ok(())
    }

    /// Takes an outcome of the first call that waits. That is always handled.
    pub(super) fn take_outcome(&mut self, outcome: EventId) -> Result<bool, Halt> {
        let call = &self.hierarchy.calls[self.backlog.calls.remove(0)];
        self.budget.spend(8 * call.rows.len())?;
        let has_outcome =
            |row: &&Row| matches!(&row.trigger, Trigger::On(it) if it.binary_search(&Signal::Event(outcome)).is_ok());
        self.chosen.clear();
        let Some(row) = call.rows.iter().find(has_outcome) else { return Ok(false) };
        self.choose_row(call.state, row)?;
        self.microstep().map(|()| true)
    }

    /// Whether there is room to keep `event`.
    pub(super) fn keep(&mut self, event: EventId, capacity: usize) -> bool {
        let has_room = self.backlog.kept.iter().filter(|&&kept| kept == event).count() < capacity;
        self.backlog.kept.extend(has_room.then_some(event));
        has_room
    }

    /// Lets rows take the oldest `event` that is kept.
    pub(super) fn offer(&mut self, event: EventId) -> Result<bool, Halt> {
        if let Some(oldest) = self.backlog.kept.iter().position(|&kept| kept == event) {
            self.backlog.kept.remove(oldest);
        }
        if self.take(event)? { Ok(true) } else { Err(self.lost(event).into()) }
    }

    /// Proposes the first call that waits, or else drops the raised events that are left.
    pub(super) fn end_step(&mut self) -> Result<(), Halt> {
        if self.layout.has_ended(&self.journal.bits) {
            self.backlog.calls.clear();
            if let Some(&event) = self.backlog.kept.first() {
                return Err(self.lost(event).into());
            }
        }
        let Some(call) = self.backlog.calls.first().map(|&call| &self.hierarchy.calls[call]) else {
            self.backlog.raised.clear();
            return Ok(());
        };
        if self.backlog.raised.len() > MAX_RAISED {
            return Err(Diagnostic::new(Kind::Unsettled, "more than 16 raised events can wait behind this call")
                .at(call.span.clone())
                .with_help("they are taken only when no call waits and no `always` row applies; raise fewer until then")
                .into());
        }
        self.actions.push(call.action.index());
        Ok(())
    }

    fn lost(&self, event: EventId) -> Diagnostic {
        let name = self.alphabet.event_name(event);
        let states =
            (1..self.hierarchy.nodes.len()).filter(|&it| self.journal.bits.has(it) && self.layout.innermost.has(it));
        let states = first_names(states.map(|state| quoted(&self.hierarchy.nodes[state].name)), LISTED);
        let help = if self.layout.has_ended(&self.journal.bits) {
            format!(
                "a machine that has ended takes nothing, so go there by a state that has a row `on {}`",
                spelled(name)
            )
        } else {
            format!(
                "its sender was told that it is accepted, so defer it there too, or take it; a bare `on {}` drops it",
                spelled(name)
            )
        };
        Diagnostic::new(Kind::Unsettled, format!("a kept {} would be refused in state {states}", quoted(name)))
            .at(self.layout.deferral(event).span.clone())
            .with_help(help)
    }
}
