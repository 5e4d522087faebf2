//! Parses a statechart's rows.

use std::time::Duration;

use super::cursor::syntax_error;
use super::{Parse, Parser};
use crate::diagnostic::Diagnostic;
use crate::syntax::comments::{Topic, doc_in};
use crate::syntax::name::Name;
use crate::syntax::statechart::{BranchText, Delay, Move, RowText, TriggerText, timer_event};

impl Parser<'_> {
    /// A row of the state `owner`.
    pub(super) fn transition(&mut self, owner: &Name) -> Parse<RowText> {
        let start = self.cursor.start();
        let trigger = if self.cursor.eat("on") {
            self.events()?
        } else if self.cursor.eat("after") {
            self.timer(owner, false)?
        } else if self.cursor.eat("every") {
            self.timer(owner, true)?
        } else if self.cursor.eat("always") {
            TriggerText::Always
        } else {
            return Err(self.stray_in_a_state());
        };
        let branches = self.branches()?;
        Ok(RowText { trigger, branches, span: self.cursor.since(start) })
    }

    fn stray_in_a_state(&self) -> Diagnostic {
        let error = self.cursor.unexpected();
        match self.cursor.word {
            "act" | "raise" | "set" => {
                error.with_help("an effect follows `entry`, `exit` or a trigger, and comes before `goto`")
            }
            "call" => error.with_help("a call ends a branch, in place of its `goto`; for one on entering, write `always call(name) { .. }`"),
            "if" => error.with_help("a branch's condition comes right after the trigger, as in `on e if c act(a) goto s`, and that of some effects has braces: `if c { act(a) }`"),
            "." => error.with_help("the rows for a call's outcomes stand in its braces; any other name with a dot needs double quotes"),
            ";" | "," => error.with_help("the lines of a statechart need no separator; remove it"),
            "accept" => error.with_help("a run of a statechart may end in a `final` state at its top level"),
            _ => error,
        }
    }

    /// The trigger after its `on`.
    fn events(&mut self) -> Parse<TriggerText> {
        if self.cursor.peek(1).text != "," && self.cursor.eat("else") {
            return Ok(TriggerText::Else);
        }
        let mut events = Vec::new();
        let mut done = Vec::new();
        loop {
            let problem = match self.cursor.word {
                "else" => Some(("`else` cannot be part of a list", "give it a row of its own")),
                "any" | "*" => Some((
                    "a row cannot take any event",
                    "write `on else`: it takes what no row of this state or of one around it names",
                )),
                _ => None,
            };
            if let Some((message, help)) = problem {
                return Err(syntax_error(self.cursor.span(), message, help));
            }
            if self.cursor.peek(1).text == "(" && self.cursor.eat("done") {
                done.push(self.cursor.argument()?);
            } else {
                events.push(self.cursor.name()?);
            }
            if !self.cursor.eat(",") {
                return Ok(TriggerText::On { events, done });
            }
        }
    }

    /// The trigger after its `after` or `every`, in the state `owner`.
    fn timer(&mut self, owner: &Name, repeats: bool) -> Parse<TriggerText> {
        let start = self.cursor.previous_span().start;
        let doc = doc_in(self.cursor.previous().trivia);
        let delay = self.delay()?;
        if repeats && delay == Delay::Fixed(Duration::ZERO) {
            let help = "give it a duration above zero";
            return Err(syntax_error(
                self.cursor.since(start),
                "this timer would fire for ever with no time passing",
                help,
            ));
        }
        self.budget.spend(owner.text.len()).map_err(|error| error.at(self.cursor.since(start)))?;
        let event = if self.cursor.eat("as") {
            self.cursor.name()?
        } else {
            Name { text: timer_event(&owner.text, repeats), span: self.cursor.since(start) }
        };
        self.keep_doc(Topic::Event, &event, &doc)?;
        Ok(TriggerText::Timer { leeway: self.timing.leeway(&delay), delay, event, repeats })
    }

    fn delay(&mut self) -> Parse<Delay> {
        let is_what_follows =
            ["as", "goto", "if", "within"].contains(&self.cursor.word) || self.cursor.peek(1).text == "(";
        if self.cursor.token.is_word() && !is_what_follows && self.next_constant().is_none() {
            return Ok(Delay::Named(self.cursor.name()?.text));
        }
        self.duration().map(Delay::Fixed)
    }

    /// What follows a trigger.
    pub(super) fn branches(&mut self) -> Parse<Vec<BranchText>> {
        let mut branches = vec![self.branch()?];
        while self.cursor.at("else") {
            if branches.last().is_some_and(|last| last.condition.is_none()) {
                let help = if self.cursor.previous().text == "}" {
                    "an `if` with braces is an effect, and the branch is taken either way; write the branch's condition \
                     without braces"
                } else {
                    "give that branch a condition; for every other event, write `on else`"
                };
                let message = "this `else` is never taken: the branch before it has no `if`";
                return Err(syntax_error(self.cursor.span(), message, help));
            }
            self.cursor.advance();
            branches.push(self.branch()?);
        }
        Ok(branches)
    }

    fn branch(&mut self) -> Parse<BranchText> {
        let start = self.cursor.start();
        let condition = if self.at_arm(0) { None } else { self.condition()? };
        let mut then = None;
        let mut reason = None;
        if !self.cursor.eat("refuse") {
            then = Some(self.then()?);
        } else if self.cursor.at("(") {
            self.not_in_a_rule("give a reason", "give the rule a message: `rule name \"Why it refuses.\" { .. }`")?;
            reason = Some(self.cursor.argument()?);
        }
        Ok(BranchText { condition, then, reason, span: self.cursor.since(start) })
    }

    fn then(&mut self) -> Parse<Move> {
        let effects = self.effects()?;
        if self.cursor.eat("call") {
            return Ok(Move { effects, call: Some(self.call()?), ..Move::default() });
        }
        let within = self.cursor.eat("within");
        let targets = if within || self.cursor.eat("goto") { self.cursor.names()? } else { Vec::new() };
        Ok(Move { effects, targets, within, call: None })
    }
}
