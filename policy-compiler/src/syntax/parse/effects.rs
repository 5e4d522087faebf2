//! Parses the effects of a statechart.

use super::{Parse, Parser};
use crate::syntax::statechart::{ArmText, EffectText};

impl Parser<'_> {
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
            } else if self.at_arm(0) {
                EffectText::If(self.arms()?)
            } else {
                return Ok(effects);
            });
        }
    }

    pub(super) fn some_effects(&mut self) -> Parse<Vec<EffectText>> {
        let effects = self.effects()?;
        if !effects.is_empty() {
            return Ok(effects);
        }
        let help = match self.cursor.word {
            "if" => "effects under a condition stand in braces: `entry if guard(dark) { act(light) }`",
            "call" => "a call ends a branch; to make one on entering, write `always call(name) { .. }`",
            _ => "write what happens there, such as `act(name)`",
        };
        Err(self.cursor.unexpected().with_help(help))
    }

    /// Whether `if condition {` begins `distance` tokens on. Without the brace, the condition is a branch's.
    pub(super) fn at_arm(&mut self, distance: usize) -> bool {
        if self.cursor.peek(distance).text != "if" {
            return false;
        }
        let cursor = self.cursor.clone();
        let depth = self.depth;
        self.cursor.move_to(cursor.index + distance + 1);
        let has_brace = self.term().is_ok() && self.cursor.at("{");
        self.cursor = cursor;
        self.depth = depth;
        has_brace
    }

    fn arms(&mut self) -> Parse<Vec<ArmText>> {
        let mut arms = Vec::new();
        loop {
            let condition = self.condition()?;
            let is_last = condition.is_none();
            self.cursor.expect("{")?;
            arms.push(ArmText { condition, effects: self.deeper(Self::effects)? });
            let help = "these braces hold only `act`, `raise`, `set` and `if`; a branch that decides where to go has none: \
                        `on e if c act(a) goto s else goto t`";
            self.cursor.expect_with_help("}", help)?;
            if is_last || !self.cursor.at("else") || !(self.cursor.peek(1).text == "{" || self.at_arm(1)) {
                return Ok(arms);
            }
            self.cursor.advance();
        }
    }
}
