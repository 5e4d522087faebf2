//! Parses `call` and `defer`. After either, the machine may take nothing but one of its own events.

use super::cursor::syntax_error;
use super::recovery::List;
use super::{Parse, Parser};
use crate::diagnostic::text::quoted;
use crate::syntax::name::Name;
use crate::syntax::statechart::{CallText, DeferText, RowText, TriggerText};

/// The most events of one name that a state may keep. Each multiplies the combinations.
const MAX_KEPT: usize = 255;

impl Parser<'_> {
    /// The call after its keyword.
    pub(super) fn call(&mut self) -> Parse<CallText> {
        self.not_in_a_rule("make a call", "propose an action, and let the program send an event for its result")?;
        let name = self.cursor.argument()?;
        let help = "give each outcome a row: `call(send) { on sent goto idle  on failed goto off }`; \
                    for an action without outcomes, write `act`";
        self.cursor.expect_with_help("{", help)?;
        if self.cursor.at("}") {
            return Err(syntax_error(
                name.span.clone(),
                format!("the call {} has no outcome", quoted(&name.text)),
                help,
            ));
        }
        let mut rows = Vec::new();
        self.deeper(|this| {
            this.block(List::Call, &mut |this| this.outcome_row(&name).map(|row| rows.push(row)));
            Ok(())
        })?;
        if matches!(self.cursor.word, "goto" | "within" | "act" | "raise" | "set" | "call") {
            return Err(self
                .cursor
                .unexpected()
                .with_help("a call ends its branch; move this into the rows of its outcomes"));
        }
        Ok(CallText { name, rows })
    }

    fn outcome_row(&mut self, call: &Name) -> Parse<RowText> {
        let start = self.cursor.start();
        self.cursor.expect_with_help("on", "a call holds a row for each of its outcomes: `on sent goto idle`")?;
        if self.cursor.at("else") {
            let help = "name each one, as in `on busy, failed`, so that a new outcome cannot be overlooked";
            return Err(syntax_error(self.cursor.span(), "a call has no outcome but those that its rows name", help));
        }
        let mut outcomes = Vec::new();
        for outcome in self.cursor.names()? {
            self.budget.spend(call.text.len()).map_err(|error| error.at(outcome.span.clone()))?;
            outcomes.push(call.dotted(&outcome));
        }
        let branches = self.branches()?;
        Ok(RowText { trigger: TriggerText::Outcomes(outcomes), branches, span: self.cursor.since(start) })
    }

    /// The line after its `defer`.
    pub(super) fn defers(&mut self) -> Parse<Vec<DeferText>> {
        self.not_in_a_rule("defer an event", "refuse the event, and let the program send it again")?;
        let events = self.cursor.names()?;
        let mut capacity = 1;
        if self.cursor.eat("up") {
            self.cursor.expect("to")?;
            let start = self.cursor.start();
            let count = usize::try_from(self.fixed_number()?).ok().filter(|count| (1..=MAX_KEPT).contains(count));
            capacity = count.ok_or_else(|| {
                let help = "the proofs cover every length of the queue, so keep a long one in the program";
                syntax_error(self.cursor.since(start), "from 1 to 255 events of one name can be kept", help)
            })?;
        }
        let defer = |event: Name| {
            let offer = event.dotted(&Name { text: "kept".to_owned(), span: event.span.clone() });
            DeferText { event, offer, capacity }
        };
        Ok(events.into_iter().map(defer).collect())
    }

    /// Refuses the keyword that was just read, if it stands in a rule.
    pub(super) fn not_in_a_rule(&self, what: &str, help: &str) -> Parse {
        if self.rule.is_none() {
            return Ok(());
        }
        Err(syntax_error(self.cursor.previous_span(), format!("a rule of a system cannot {what}"), help))
    }
}
