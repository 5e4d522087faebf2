//! Parses properties, in assertions and in rules.

use super::Parser;
use crate::diagnostic::text::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind};
use crate::syntax::expr::{Expr, Node};
use crate::syntax::lexer::{TokenKind, token_at};
use crate::syntax::name::Name;
use crate::syntax::tree::{Body, Claim, Letter, Property, Relation, Safety};

impl Parser<'_> {
    /// The property after its `assert`.
    pub(super) fn assertion(&mut self) -> Result<Property, Diagnostic> {
        let start = self.cursor.start();
        let claim = if self.cursor.eat("always") {
            self.always()?
        } else if self.cursor.eat("never") {
            Claim::Safety(self.never()?)
        } else if self.eat_unless_fragment("eventually") {
            Claim::Safety(about(Relation::Eventually, self.letters()?))
        } else {
            let x = self.union()?;
            if self.cursor.eat("only") {
                self.cursor.expect("if")?;
                Claim::OnlyIf(self.letters_of(&x)?, self.term()?)
            } else if self.cursor.eat("ensures") {
                Claim::Ensures(self.letters_of(&x)?, self.term()?)
            } else if self.cursor.eat("leads") {
                Claim::Safety(self.leads_to(&x)?)
            } else {
                self.cursor.expect("requires")?;
                Claim::Safety(self.requires(&x)?)
            }
        };
        let span = self.cursor.since(start);
        Ok(Property { claim, text: self.cursor.one_line(&span), span })
    }

    /// The claim after its `always`.
    fn always(&mut self) -> Result<Claim, Diagnostic> {
        if self.cursor.eat("handles") {
            if self.cursor.next_token().text == "(" {
                return Err(self
                    .cursor
                    .missing("an event's name")
                    .with_help("list the bare names: `always handles stop, reset`"));
            }
            return Ok(Claim::Handles { events: self.cursor.names()?, when: self.condition()? });
        }
        if !self.cursor.eat("reachable") {
            let word = self.cursor.token.text;
            let is_slip = nearest(word, ["handles", "reachable"]).is_some()
                && matches!(self.cursor.next_token().kind, TokenKind::Word);
            return if is_slip && !["and", "or", "assert"].contains(&self.cursor.next_token().text) {
                Err(self.cursor.unexpected())
            } else {
                self.term().map(Claim::Always)
            };
        }
        let start = self.cursor.start();
        let mut exprs = Vec::new();
        let mut conditions = Vec::new();
        loop {
            if self.at_condition() {
                conditions.push(self.alternative()?);
            } else {
                exprs.push(self.sequence()?);
                if ["and", "or", "&"].contains(&self.cursor.token.text) {
                    return Err(Diagnostic::new(Kind::Parse, "an event or an action is no part of a condition")
                        .at(self.cursor.token.span.clone())
                        .with_help("for either goal, write `|`; for both at once, name the states that they lead to: `in(a) and in(b)`"));
                }
            }
            if !self.cursor.eat("|") {
                break;
            }
        }
        let letters = self.letters_of(&Expr::list(Node::Union, exprs, self.cursor.since(start)))?;
        let by = if self.cursor.eat("by") { Some(self.cursor.names()?) } else { None };
        Ok(Claim::Reachable { letters, conditions, by, when: self.condition()? })
    }

    /// Whether a goal is a condition, and not letters. Both may begin with `(` and `not`, so the next token decides.
    fn at_condition(&self) -> bool {
        let after = |end: usize| token_at(self.cursor.text, end);
        let mut token = after(self.cursor.start());
        while ["(", "not"].contains(&token.text) {
            token = after(token.span.end);
        }
        match token.kind {
            TokenKind::Word if self.fragments.contains_key(token.text) => false,
            TokenKind::Word if after(token.span.end).text == "(" => ["in", "guard", "min", "max"].contains(&token.text),
            TokenKind::Word => !["any", "eps"].contains(&token.text),
            _ => matches!(token.kind, TokenKind::Number) || token.text == "-",
        }
    }

    /// What a rule holds, unless that is a chart.
    pub(super) fn expression_or_enforced(&mut self) -> Result<Body, Diagnostic> {
        if self.cursor.at("always") {
            return Err(Diagnostic::new(Kind::Parse, "a rule cannot enforce a property with `always`")
                .at(self.cursor.token.span.clone())
                .with_help("a rule only refuses events; prove this with `assert`, after the rules"));
        }
        let Safety { relation, x, y, z } = if self.cursor.eat("never") {
            self.never()?
        } else if self.eat_unless_fragment("eventually") {
            about(Relation::Eventually, self.letters()?)
        } else {
            let expr = self.union()?;
            if self.cursor.eat("requires") {
                self.requires(&expr)?
            } else if self.cursor.eat("leads") {
                self.leads_to(&expr)?
            } else if self.cursor.eat("only") {
                about(Relation::OnlyIf, self.letters_of(&expr)?)
            } else {
                return Ok(Body::Expr(expr));
            }
        };
        let condition = if relation.is_obligation() { None } else { self.condition()? };
        if relation == Relation::OnlyIf && condition.is_none() {
            return Err(self.cursor.unexpected());
        }
        if self.cursor.at("test") || self.cursor.at("never") {
            return Err(self
                .cursor
                .unexpected()
                .with_help("a rule holds one property; give the next a rule of its own"));
        }
        Ok(Body::Enforced(Safety { relation, x: events(x)?, y: events(y)?, z: events(z)? }, condition))
    }

    fn requires(&mut self, x: &Expr) -> Result<Safety<Letter>, Diagnostic> {
        Ok(Safety { relation: Relation::Requires, x: self.letters_of(x)?, y: self.letters()?, z: Vec::new() })
    }

    /// The property after its `leads`.
    fn leads_to(&mut self, x: &Expr) -> Result<Safety<Letter>, Diagnostic> {
        self.cursor.expect("to")?;
        Ok(Safety { relation: Relation::LeadsTo, ..self.requires(x)? })
    }

    fn never(&mut self) -> Result<Safety<Letter>, Diagnostic> {
        let x = self.letters()?;
        if self.cursor.eat("before") {
            return Ok(Safety { relation: Relation::Before, x, y: self.letters()?, z: Vec::new() });
        }
        if !self.cursor.eat("after") {
            return Ok(about(Relation::Never, x));
        }
        let y = self.letters()?;
        let z = if self.cursor.eat("until") { self.letters()? } else { Vec::new() };
        Ok(Safety { relation: Relation::After, x, y, z })
    }

    fn letters(&mut self) -> Result<Vec<Letter>, Diagnostic> {
        let expr = self.union()?;
        self.letters_of(&expr)
    }

    fn letters_of(&mut self, expr: &Expr) -> Result<Vec<Letter>, Diagnostic> {
        let mut letters = Vec::new();
        for branch in expr.alternatives(self.budget)? {
            letters.push(match &*branch.node {
                Node::Test(name) => Letter::Event(name.clone()),
                Node::Act(name) => Letter::Action(name.clone()),
                _ => {
                    return Err(Diagnostic::new(Kind::Parse, "a property is about single events and actions")
                        .at(branch.span.clone())
                        .with_help("write `test(name)` or `act(name)`, or several joined by `|` for any one of them; for all of them, write a property each"));
                }
            });
        }
        Ok(letters)
    }
}

fn about(relation: Relation, x: Vec<Letter>) -> Safety<Letter> {
    Safety { relation, x, y: Vec::new(), z: Vec::new() }
}

fn events(letters: Vec<Letter>) -> Result<Vec<Name>, Diagnostic> {
    let event = |letter: Letter| match letter {
        Letter::Event(name) => Ok(name),
        Letter::Action(name) => Err(Diagnostic::new(
            Kind::Parse,
            format!("a rule cannot enforce a property of the action {}", quoted(&name.text)),
        )
        .at(name.span)
        .with_help("a rule only refuses events; name the event with `test(...)`, or prove this with `assert`")),
    };
    letters.into_iter().map(event).collect()
}
