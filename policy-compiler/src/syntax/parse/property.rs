//! Parses properties, in assertions and in rules.

use super::cursor::syntax_error;
use super::{Parse, Parser};
use crate::diagnostic::text::nearest;
use crate::syntax::expr::Expr;
use crate::syntax::tree::{Body, Claim, Property, Relation, Safety};

impl Parser<'_> {
    /// The property after its `assert`.
    pub(super) fn assertion(&mut self) -> Parse<Property<Expr>> {
        let first = self.cursor.index;
        let start = self.cursor.start();
        self.cursor.reads_dots = true;
        self.rule = None;
        let keys = self.keys()?;
        if self.at_budget() {
            return Err(syntax_error(
                self.cursor.span(),
                "a budget is a rule, and no assertion",
                "move it into the system",
            ));
        }
        let claim = if self.cursor.eat("always") {
            self.always()?
        } else if let Some(safety) = self.prefix_property()? {
            Claim::Safety(safety)
        } else {
            let x = self.union()?;
            if let Some(safety) = self.infix_property(&x)? {
                Claim::Safety(safety)
            } else if self.cursor.eat("only") {
                self.cursor.expected.push("after");
                self.cursor.expect("if")?;
                Claim::OnlyIf(vec![x], self.term()?)
            } else if self.cursor.eat("ensures") {
                Claim::Ensures(vec![x], self.term()?)
            } else {
                return Err(self.cursor.unexpected());
            }
        };
        if self.cursor.at("within") {
            let help =
                "only `X leads to Y` and `never X after Y` take one, and in a gate `requires` and `only after` too";
            return Err(syntax_error(self.cursor.span(), "this property cannot have a bound in time", help));
        }
        Ok(Property { claim, keys, text: self.cursor.one_line(first), span: self.cursor.since(start) })
    }

    /// The claim after its `always`.
    fn always(&mut self) -> Parse<Claim<Expr>> {
        if self.cursor.eat("handles") {
            if self.cursor.peek(1).text == "(" {
                let help = "list the bare names: `always handles stop, reset`";
                return Err(self.cursor.missing("an event's name").with_help(help));
            }
            return Ok(Claim::Handles { events: self.cursor.names()?, when: self.condition()? });
        }
        if self.cursor.eat("reachable") {
            return self.reachable();
        }
        let next = self.cursor.peek(1);
        let is_misspelled = next.is_word()
            && !["and", "or", "assert"].contains(&next.text)
            && nearest(self.cursor.word, ["handles", "reachable"]).is_some();
        if is_misspelled { Err(self.cursor.unexpected()) } else { self.term().map(Claim::Always) }
    }

    /// The claim after its `always reachable`.
    fn reachable(&mut self) -> Parse<Claim<Expr>> {
        let mut letters = Vec::new();
        let mut conditions = Vec::new();
        loop {
            if self.at_condition() {
                conditions.push(self.alternative()?);
            } else {
                letters.push(self.sequence()?);
                if ["and", "or", "&"].contains(&self.cursor.word) {
                    return Err(syntax_error(
                        self.cursor.span(),
                        "an event or an action is no part of a condition",
                        "for either goal, write `|`; for both at once, name the states that they lead to: `in(a) and in(b)`",
                    ));
                }
            }
            if !self.cursor.eat("|") {
                break;
            }
        }
        let by = if self.cursor.eat("by") { Some(self.cursor.names()?) } else { None };
        Ok(Claim::Reachable { letters, conditions, by, when: self.condition()? })
    }

    /// Whether a goal is a condition, and not an expression. Both may begin with `(` and `not`, so later tokens decide.
    /// A name alone is read as a variable, and `resolve` finds out whether it is a fragment.
    fn at_condition(&self) -> bool {
        let ahead = &self.cursor.tokens[self.cursor.index..];
        let prefix = ahead.iter().take_while(|token| matches!(token.text, "(" | "not")).count();
        let first = self.cursor.peek(prefix);
        if !first.is_word() {
            return first.is_number() || first.text == "-";
        }
        let opened = ahead[..prefix].iter().filter(|token| token.text == "(").count();
        let closed = ahead[prefix + 1..].iter().take_while(|token| token.text == ")").count();
        match self.cursor.peek(prefix + 1 + closed).text {
            _ if matches!(first.text, "any" | "eps") => false,
            "(" => matches!(first.text, "in" | "guard" | "min" | "max"),
            "|" => closed >= opened,
            _ => true,
        }
    }

    /// What a rule holds, unless that is a chart.
    pub(super) fn expression_or_enforced(&mut self) -> Parse<Body<Expr>> {
        if self.cursor.at("always") {
            let help = "a rule only refuses events; prove this with `assert`, after the rules";
            return Err(syntax_error(self.cursor.span(), "a rule cannot enforce a property with `always`", help));
        }
        let safety = if let Some(safety) = self.prefix_property()? {
            safety
        } else {
            let x = self.union()?;
            match self.infix_property(&x)? {
                Some(safety) => safety,
                None if self.cursor.eat("only") => about(Relation::OnlyIf, x),
                None => return Ok(Body::Expr(x)),
            }
        };
        let condition = if safety.relation.is_obligation() { None } else { self.condition()? };
        if safety.relation == Relation::OnlyIf && condition.is_none() {
            return Err(self.cursor.unexpected());
        }
        if self.cursor.at("test") || self.cursor.at("never") {
            return Err(self
                .cursor
                .unexpected()
                .with_help("a rule holds one property; give the next a rule of its own"));
        }
        Ok(Body::Enforced(safety, condition))
    }

    /// `eventually X`, or `never X` and what may follow it, if one is next.
    fn prefix_property(&mut self) -> Parse<Option<Safety<Expr>>> {
        if self.cursor.eat("eventually") {
            return Ok(Some(about(Relation::Eventually, self.union()?)));
        }
        if !self.cursor.eat("never") {
            return Ok(None);
        }
        let mut safety = about(Relation::Never, self.union()?);
        if self.cursor.eat("before") {
            safety.relation = Relation::Before;
            safety.y.push(self.union()?);
        } else if self.cursor.eat("after") {
            safety.relation = Relation::After;
            safety.y.push(self.union()?);
            self.window_and_end(&mut safety)?;
        }
        Ok(Some(safety))
    }

    /// `[within D] [until Z]`
    fn window_and_end(&mut self, safety: &mut Safety<Expr>) -> Parse {
        if self.may_have_a_window(safety.relation) {
            safety.within = self.window()?;
        }
        if self.cursor.eat("until") {
            safety.z.push(self.union()?);
            if self.cursor.at("within") {
                let message = "`within` counts from what `after` names, and follows that";
                return Err(syntax_error(self.cursor.span(), message, "write `never X after Y within D until Z`"));
            }
        }
        Ok(())
    }

    /// An assertion about timers has two kinds of window, and a rule or an assertion of a gate has all.
    fn may_have_a_window(&self, relation: Relation) -> bool {
        matches!(relation, Relation::After | Relation::LeadsTo) || self.rule.is_some() || self.gate.sign.is_some()
    }

    /// `requires Y`, `only after Y` or `leads to Y`, and what may follow it, if one follows `x`.
    fn infix_property(&mut self, x: &Expr) -> Parse<Option<Safety<Expr>>> {
        let relation = if self.cursor.eat("requires") {
            Relation::Requires
        } else if self.cursor.eat("leads") {
            self.cursor.expect("to")?;
            Relation::LeadsTo
        } else if self.cursor.peek(1).text == "after" && self.cursor.eat("only") {
            self.cursor.advance();
            Relation::OnlyAfter
        } else {
            return Ok(None);
        };
        let mut safety = Safety { y: vec![self.union()?], ..about(relation, x.clone()) };
        if relation == Relation::OnlyAfter {
            self.window_and_end(&mut safety)?;
        } else if self.may_have_a_window(relation) {
            safety.within = self.window()?;
        }
        if relation == Relation::Requires && self.cursor.at("undone") {
            let keyword = self.cursor.advance();
            self.needs_a_gate(keyword);
            self.cursor.expect("by")?;
            safety.z.push(self.union()?);
        }
        Ok(Some(safety))
    }
}

fn about(relation: Relation, x: Expr) -> Safety<Expr> {
    Safety { relation, x: vec![x], y: Vec::new(), z: Vec::new(), within: None }
}
