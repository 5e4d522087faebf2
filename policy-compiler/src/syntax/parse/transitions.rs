//! Parses a statechart's rows and effects.

use std::time::Duration;

use super::cursor::syntax_error;
use super::{Parse, Parser};
use crate::diagnostic::Diagnostic;
use crate::syntax::comments::{Topic, doc_in};
use crate::syntax::name::Name;
use crate::syntax::statechart::{BranchText, Delay, EffectText, Move, RowText, TriggerText, UNITS};

impl Parser<'_> {
    /// A row of the state `owner`.
    pub(super) fn transition(&mut self, owner: &Name) -> Parse<RowText> {
        let start = self.cursor.start();
        let trigger = if self.cursor.eat("on") {
            self.events()?
        } else if self.cursor.eat("after") {
            let doc = doc_in(self.cursor.previous().trivia);
            let delay = self.delay()?;
            self.budget.spend(owner.text.len()).map_err(|error| error.at(self.cursor.since(start)))?;
            let event = if self.cursor.eat("as") {
                self.cursor.name()?
            } else {
                Name { text: format!("{}_timeout", owner.text), span: self.cursor.since(start) }
            };
            self.keep_doc(Topic::Event, &event, &doc)?;
            TriggerText::After { delay, event }
        } else if self.cursor.eat("always") {
            TriggerText::Always
        } else {
            return Err(self.stray_in_a_state());
        };
        let mut branches = vec![self.branch()?];
        while self.cursor.at("else") {
            if branches.last().is_some_and(|last| last.condition.is_none()) {
                return Err(syntax_error(
                    self.cursor.span(),
                    "this `else` is never taken: the branch before it has no `if`",
                    "give that branch a condition; for every other event, write `on else`",
                ));
            }
            self.cursor.advance();
            branches.push(self.branch()?);
        }
        Ok(RowText { trigger, branches, span: self.cursor.since(start) })
    }

    fn stray_in_a_state(&self) -> Diagnostic {
        let error = self.cursor.unexpected();
        match self.cursor.word {
            "act" | "raise" | "set" => {
                error.with_help("an effect follows `entry`, `exit` or a trigger, and comes before `goto`")
            }
            "if" => error.with_help("the condition comes right after the trigger: `on e if c act(a) goto s`"),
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

    fn delay(&mut self) -> Parse<Delay> {
        let is_what_follows =
            ["as", "goto", "if", "within"].contains(&self.cursor.word) || self.cursor.peek(1).text == "(";
        if self.cursor.token.is_word() && !is_what_follows {
            return Ok(Delay::Named(self.cursor.name()?.text));
        }
        let help =
            "a duration is a number and its unit, as in `250us`, `500ms`, `1.5s`, `2min`, `1h` or `7d`, or a name";
        let start = self.cursor.start();
        let whole = self.cursor.number().map_err(|_| self.cursor.missing("a duration").with_help(help))?;
        let mut fraction = "";
        if self.cursor.at(".") && self.cursor.peek(1).is_number() {
            self.cursor.advance();
            fraction = self.cursor.word.trim_end_matches('0');
            self.cursor.advance();
        }
        let Some((_, unit)) = UNITS.into_iter().find(|(unit, _)| self.cursor.at(unit)) else {
            return Err(self.cursor.missing("a unit of time").with_help(help));
        };
        self.cursor.advance();
        let error = |message, help| syntax_error(self.cursor.since(start), message, help);
        // From the last digit on. Once a division leaves a rest, no earlier digit can mend that.
        let add_digit = |micros: u64, digit: u8| {
            let tenfold = micros + unit * u64::from(digit - b'0');
            tenfold.is_multiple_of(10).then_some(tenfold / 10)
        };
        let Some(rest) = fraction.bytes().rev().try_fold(0, add_digit) else {
            return Err(error("this duration is no whole number of microseconds", "round it to one"));
        };
        match whole.saturating_mul(unit).saturating_add(rest) {
            u64::MAX => Err(error("this duration is too long", "it must fit 64 bits of microseconds")),
            micros => Ok(Delay::Fixed(Duration::from_micros(micros))),
        }
    }

    fn branch(&mut self) -> Parse<BranchText> {
        let start = self.cursor.start();
        let condition = self.condition()?;
        let mut then = None;
        if !self.cursor.eat("refuse") {
            let effects = self.effects()?;
            let within = self.cursor.eat("within");
            let targets = if within || self.cursor.eat("goto") { self.cursor.names()? } else { Vec::new() };
            then = Some(Move { effects, targets, within });
        }
        Ok(BranchText { condition, then, span: self.cursor.since(start) })
    }

    pub(super) fn effects(&mut self) -> Parse<Vec<EffectText>> {
        let mut effects = Vec::new();
        loop {
            let start = self.cursor.start();
            effects.push(if self.cursor.eat("act") {
                EffectText::Act(self.cursor.argument()?)
            } else if self.cursor.eat("raise") {
                EffectText::Raise(self.cursor.argument()?)
            } else if self.cursor.eat("set") {
                self.cursor.expect("(")?;
                let variable = self.cursor.name()?;
                self.cursor.expect_with_help("=", "write the new value out: `set(count = count + 1)`")?;
                let value = self.term()?;
                self.cursor.expect_with_help(")", "a `set` takes one variable and its value; close it with `)`")?;
                EffectText::Set { variable, value, span: self.cursor.since(start) }
            } else {
                return Ok(effects);
            });
        }
    }

    pub(super) fn some_effects(&mut self) -> Parse<Vec<EffectText>> {
        let effects = self.effects()?;
        if effects.is_empty() {
            Err(self.cursor.unexpected().with_help("write what happens there, such as `act(name)`"))
        } else {
            Ok(effects)
        }
    }
}
