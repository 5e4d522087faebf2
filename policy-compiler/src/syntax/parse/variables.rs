//! Parses `var` and `param` lines.

use super::cursor::syntax_error;
use super::{Parse, Parser};
use crate::diagnostic::Diagnostic;
use crate::syntax::comments::Topic;
use crate::syntax::statechart::{Domain, VariableText};

/// With the parameters.
pub(super) const MAX_VARIABLES: usize = 256;

impl Parser<'_> {
    /// The line after its `var`.
    pub(super) fn variable(&mut self) -> Parse<VariableText> {
        let help = "write `var count: 0..=3 = 0`, `var armed: bool = false` or `var mode: [slow, fast] = slow`; \
                    the proofs need the values";
        let name = self.new_value_name(Topic::Variable, "variable")?;
        let domain = self.domain(help)?;
        self.cursor.expect_with_help("=", help)?;
        Ok(VariableText { name, domain, initial: Some(self.term()?) })
    }

    /// The line after its `param`.
    pub(super) fn param(&mut self) -> Parse<VariableText> {
        let name = self.new_value_name(Topic::Variable, "parameter")?;
        let domain = self.domain("write `param quiet: bool` or `param tries: 1..=5`; the proofs need the values")?;
        if self.cursor.at("=") {
            let help = "the program gives its value at the start; for a fixed number, write `const`";
            return Err(syntax_error(self.cursor.span(), "a parameter has no value in the policy", help));
        }
        Ok(VariableText { name, domain, initial: None })
    }

    /// What follows the name. `help` shows whole lines.
    pub(super) fn domain(&mut self, help: &str) -> Parse<Domain> {
        self.cursor.expect_with_help(":", help)?;
        if self.cursor.eat("bool") {
            return Ok(Domain::Bool);
        }
        if self.cursor.eat("[") {
            let mut words = vec![self.new_value_name(Topic::Word, "word")?];
            while self.cursor.eat(",") && !self.cursor.at("]") {
                words.push(self.new_value_name(Topic::Word, "word")?);
            }
            return self.cursor.expect("]").map(|()| Domain::Words(words));
        }
        let start = self.cursor.start();
        let is_type =
            self.cursor.token.is_word() && self.next_constant().is_none() && self.cursor.peek(1).text != "..=";
        if is_type {
            self.cursor.expected.push("a range");
            return Err(self.cursor.unexpected().with_help(help));
        }
        let least = self.fixed_number()?;
        self.cursor.expect_with_help("..=", help)?;
        let greatest = self.fixed_number()?;
        let fits = least >= 0 || i32::try_from(greatest).is_ok();
        if least <= greatest && fits {
            return Ok(Domain::Range(least, greatest));
        }
        let message = if fits { "this range is empty" } else { "this range fits neither `u32` nor `i32`" };
        Err(syntax_error(self.cursor.since(start), message, "write the least value that it takes, then the greatest"))
    }

    /// The error for parameters that no statechart has taken.
    pub(super) fn stray_param(&self) -> Option<Diagnostic> {
        let help = "make the policy's body one `statechart`; in a rule, ask a guard";
        Some(syntax_error(
            self.params.first()?.name.span.clone(),
            "only a policy that is one statechart can have a parameter",
            help,
        ))
    }
}
