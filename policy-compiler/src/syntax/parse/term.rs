//! Parses conditions and numbers.

use super::cursor::syntax_error;
use super::{Parse, Parser};
use crate::syntax::keywords::can_name_variable;
use crate::syntax::lexer::TokenKind;
use crate::syntax::term::{Comparison, Form, StatePath, Term};

const JOINED: &str = "conditions are joined by `and` and `or`";

impl Parser<'_> {
    pub(super) fn term(&mut self) -> Parse<Term> {
        let term = self.alternative()?;
        if self.cursor.at("|") { Err(self.cursor.missing("`and` or `or`").with_help(JOINED)) } else { Ok(term) }
    }

    /// A term that a `|` may follow.
    pub(super) fn alternative(&mut self) -> Parse<Term> {
        self.joined_by("or", Form::Or, |this| this.joined_by("and", Form::And, Self::negation))
    }

    /// `[ "if" condition ]`
    pub(super) fn condition(&mut self) -> Parse<Option<Term>> {
        if self.cursor.eat("if") { self.term().map(Some) } else { Ok(None) }
    }

    fn joined_by(
        &mut self,
        word: &'static str,
        form: fn(Vec<Term>) -> Form,
        part: fn(&mut Self) -> Parse<Term>,
    ) -> Parse<Term> {
        let start = self.cursor.start();
        let mut parts = vec![part(self)?];
        while self.cursor.eat(word) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.term_since(start, form(parts)) })
    }

    fn negation(&mut self) -> Parse<Term> {
        let start = self.cursor.start();
        if self.cursor.eat("not") {
            let inner = self.deeper(Self::negation)?;
            return Ok(self.term_since(start, Form::Not(Box::new(inner))));
        }
        let left = self.sum()?;
        let Some(comparison) = Comparison::ALL.into_iter().find(|it| self.cursor.at(it.symbol())) else {
            return self.no_foreign_operator().map(|()| left);
        };
        self.cursor.advance();
        let right = self.sum()?;
        self.no_foreign_operator()?;
        Ok(self.term_since(start, Form::Compare(Box::new([left, right]), comparison)))
    }

    fn no_foreign_operator(&self) -> Parse {
        let help = match self.cursor.word {
            "&" => JOINED,
            "=" => "`==` compares",
            "/" => "numbers have `+`, `-`, `*`, `%`, `min(a, b)` and `max(a, b)`, and nothing else",
            "==" | "!=" | "<" | "<=" | ">" | ">=" => "compare two at a time: `a < b and b < c`",
            _ => return Ok(()),
        };
        Err(self.cursor.unexpected().with_help(help))
    }

    pub(super) fn sum(&mut self) -> Parse<Term> {
        let start = self.cursor.start();
        let next = self.cursor.peek(1);
        let is_negated = self.cursor.at("-") && !next.is_number() && !self.constants.contains_key(next.text);
        let mut terms = if is_negated { Vec::new() } else { vec![(false, self.product()?)] };
        while self.cursor.at("+") || self.cursor.at("-") {
            let minus = self.cursor.at("-");
            self.cursor.advance();
            terms.push((minus, self.product()?));
            // `-1 % 4` is 3, so `-n % 4` must not silently be -1.
            if let [(true, Term { form: Form::Remainder(inner, _), span })] = &terms[..]
                && inner.span.start == span.start
            {
                return Err(syntax_error(
                    self.cursor.since(start),
                    "this `-` could come before or after the `%`",
                    "write `(-n) % 4`, which is never negative, or `-(n % 4)`",
                ));
            }
        }
        Ok(if let [(false, _)] = terms[..] { terms.remove(0).1 } else { self.term_since(start, Form::Sum(terms)) })
    }

    fn product(&mut self) -> Parse<Term> {
        let start = self.cursor.start();
        let outside = self.depth;
        let mut term = self.operand()?;
        while self.cursor.at("%") || self.cursor.at("*") {
            let multiplies = self.cursor.at("*");
            self.cursor.advance();
            self.descend()?;
            if multiplies {
                let factor = self.operand()?;
                term = self.term_since(start, Form::Product(Box::new([term, factor])));
                continue;
            }
            let at = self.cursor.span();
            let word = self.cursor.word;
            let divisor = if self.at_integer() { self.integer()? } else { 0 };
            if divisor <= 0 {
                let help = "write a number from 1 up, as in `count % 4`";
                return Err(self.unless_lost(word, syntax_error(at, "`%` takes a positive literal or constant", help)));
            }
            term = self.term_since(start, Form::Remainder(Box::new(term), divisor));
        }
        self.depth = outside;
        Ok(term)
    }

    fn operand(&mut self) -> Parse<Term> {
        let start = self.cursor.start();
        let word = self.cursor.word;
        let is_word = self.cursor.token.is_word();
        let form = match (word, self.cursor.peek(1).text) {
            ("(", _) => {
                self.cursor.advance();
                let inner = self.deeper(Self::term)?;
                self.cursor.expect(")")?;
                inner.form
            }
            ("true" | "false", _) => {
                self.cursor.advance();
                Form::Truth(word == "true")
            }
            _ if self.gate.sign.is_some() && matches!(self.cursor.token.kind, TokenKind::Quoted(_)) => {
                Form::Text(self.cursor.name()?.text)
            }
            ("in", "(") => Form::In(self.state_path()?),
            ("guard", "(") => {
                self.cursor.advance();
                Form::Guard(self.cursor.argument()?)
            }
            ("min", "(") => Form::Min(self.pair()?),
            ("max", "(") => Form::Max(self.pair()?),
            _ if word == "-" || self.at_integer() => Form::Number(self.integer()?),
            (_, next) if is_word && next != "(" && can_name_variable(word) => Form::Variable(self.cursor.name()?),
            _ => {
                let help = if word == "!" {
                    "write `not`"
                } else {
                    "a condition is built from `in(state)`, `guard(name)`, variables, `true` and `false`"
                };
                return Err(self.cursor.missing("a condition or a number").with_help(help));
            }
        };
        Ok(self.term_since(start, form))
    }

    /// `in(state)` or `in(rule.state)`
    fn state_path(&mut self) -> Parse<StatePath> {
        self.cursor.expect("in")?;
        self.cursor.expect("(")?;
        let first = self.cursor.name()?;
        let path = if self.cursor.eat(".") {
            StatePath { rule: Some(first), state: self.cursor.name()? }
        } else {
            StatePath { rule: None, state: first }
        };
        if self.cursor.at(",") || self.cursor.at("|") {
            return Err(self.cursor.unexpected().with_help("it takes one state; for several, write `in(a) or in(b)`"));
        }
        self.cursor.expect(")")?;
        Ok(path)
    }

    /// The arguments of the function that is next.
    fn pair(&mut self) -> Parse<Box<[Term; 2]>> {
        self.cursor.advance();
        self.cursor.advance();
        let first = self.deeper(Self::term)?;
        self.cursor.expect(",")?;
        let second = self.deeper(Self::term)?;
        self.cursor.expect(")")?;
        Ok(Box::new([first, second]))
    }

    fn at_integer(&self) -> bool {
        self.cursor.token.is_number() || self.next_constant().is_some()
    }

    fn term_since(&self, start: usize, form: Form) -> Term {
        Term { form, span: self.cursor.since(start) }
    }
}
