//! Parses expressions.

use super::cursor::syntax_error;
use super::{Parse, Parser};
use crate::diagnostic::{Diagnostic, Kind};
use crate::settings::limits::MAX_NESTING;
use crate::syntax::expr::{Expr, Node};
use crate::syntax::keywords::can_name_fragment;
use crate::syntax::name::Span;

/// The words that can follow an expression in a body or a property.
pub(super) const AFTER_EXPRESSION: [&str; 12] =
    ["assert", "requires", "leads", "only", "ensures", "before", "after", "until", "within", "undone", "by", "if"];

impl Parser<'_> {
    pub(super) fn union(&mut self) -> Parse<Expr> {
        let start = self.cursor.start();
        let mut parts = vec![self.sequence()?];
        while self.cursor.eat("|") {
            parts.push(self.sequence()?);
        }
        within_nesting(Expr::list(Node::Union, parts, self.cursor.since(start)))
    }

    pub(super) fn sequence(&mut self) -> Parse<Expr> {
        let start = self.cursor.start();
        let mut parts = vec![self.repeated()?];
        while self.cursor.eat(";") {
            parts.push(self.repeated()?);
        }
        within_nesting(Expr::list(Node::Seq, parts, self.cursor.since(start)))
    }

    fn repeated(&mut self) -> Parse<Expr> {
        let mut expr = self.atom()?;
        loop {
            let start = self.cursor.start();
            let (min, max) = if self.cursor.eat("*") {
                (0, None)
            } else if self.cursor.eat("+") {
                (1, None)
            } else if self.cursor.eat("?") {
                (0, Some(1))
            } else if self.cursor.eat("{") {
                self.counts(start)?
            } else {
                return Ok(expr);
            };
            expr = within_nesting(Expr::new(Node::Repeat { inner: expr, min, max }, self.cursor.since(start)))?;
        }
    }

    fn counts(&mut self, start: usize) -> Parse<(u64, Option<u64>)> {
        let min = self.count()?;
        let max = if self.cursor.eat(",") { self.count()? } else { min };
        self.cursor.expect("}")?;
        if min > max {
            return Err(syntax_error(
                self.cursor.since(start),
                format!("no count is at least {min} and at most {max}"),
                format!("write the smaller count first: {{{max},{min}}}"),
            ));
        }
        Ok((min, Some(max)))
    }

    fn atom(&mut self) -> Parse<Expr> {
        let start = self.cursor.start();
        let node = if self.cursor.eat("test") {
            Node::Test(self.mention()?)
        } else if self.cursor.eat("act") {
            Node::Act(self.cursor.argument()?)
        } else if self.cursor.eat("(") {
            return within_nesting(self.up_to_closing_parenthesis()?.in_parentheses(1));
        } else if self.cursor.eat("not") {
            self.cursor.expect("(")?;
            Node::Complement(self.up_to_closing_parenthesis()?)
        } else if self.cursor.eat("eps") {
            Node::Epsilon
        } else if self.cursor.eat("any") {
            Node::Except(Vec::new())
        } else if self.cursor.eat("except") {
            self.cursor.expect("(")?;
            let names = self.cursor.names()?;
            self.cursor.expect(")")?;
            Node::Except(names)
        } else if self.at_fragment() {
            Node::Fragment(self.cursor.name()?)
        } else {
            return Err(self.cursor.unexpected());
        };
        within_nesting(Expr::new(node, self.cursor.since(start)))
    }

    /// Whether the next word is a fragment's name, and not a keyword that is misplaced or misspelled.
    fn at_fragment(&mut self) -> bool {
        if !self.cursor.token.is_word() || !can_name_fragment(self.cursor.word) {
            return false;
        }
        let next = self.cursor.peek(1);
        if self.in_definition && self.depth == 0 {
            return next.text != "(" || !next.trivia.is_empty() || self.is_followed_by_body();
        }
        let is_argument = match next.text {
            "(" => return false,
            "{" => !self.cursor.peek(2).is_number() && !self.constants.contains_key(self.cursor.peek(2).text),
            word => next.name().is_some() && !AFTER_EXPRESSION.contains(&word),
        };
        !is_argument || self.cursor.meant_keyword().is_none()
    }

    /// Whether an expression that is the whole body comes after the next token.
    fn is_followed_by_body(&mut self) -> bool {
        let cursor = self.cursor.clone();
        self.cursor.advance();
        self.in_definition = false;
        let is_body = self.union().is_ok() && (self.cursor.at_end() || self.cursor.at("assert"));
        self.in_definition = true;
        self.depth = 0;
        self.cursor = cursor;
        is_body
    }

    fn up_to_closing_parenthesis(&mut self) -> Parse<Expr> {
        if self.depth == MAX_NESTING {
            return Err(too_deep(self.cursor.previous_span()));
        }
        self.depth += 1;
        let inner = self.union()?;
        self.depth -= 1;
        self.cursor.expect(")")?;
        Ok(inner)
    }
}

pub(crate) fn within_nesting(expr: Expr) -> Parse<Expr> {
    if expr.nesting > MAX_NESTING { Err(too_deep(expr.span)) } else { Ok(expr) }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(Kind::NestingLimit, format!("nesting exceeds {MAX_NESTING} levels"))
        .at(span)
        .with_note("each pair of parentheses, `not` and repeat is a level, also inside the fragments used here")
        .with_help("remove the levels that change nothing, or write the policy as a `chart`")
}
