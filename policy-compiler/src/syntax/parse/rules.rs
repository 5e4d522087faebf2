//! Parses rules, bare or in a `system`.

use super::cursor::syntax_error;
use super::recovery::List;
use super::{Parse, Parser};
use crate::diagnostic::{Diagnostic, Kind};
use crate::settings::limits::MAX_SYSTEM_RULES;
use crate::syntax::comments::Topic;
use crate::syntax::expr::Expr;
use crate::syntax::lexer::TokenKind;
use crate::syntax::tree::{Body, RuleText};

const HOLDS_RULES: &str = "a system holds rules: `rule name { ... }`";

impl Parser<'_> {
    /// The system after its keyword.
    pub(super) fn system(&mut self) -> Parse<Vec<RuleText<Expr>>> {
        self.cursor.expect("{")?;
        if self.cursor.at("}") {
            return Err(self.cursor.missing("rule").with_help(HOLDS_RULES));
        }
        let mut rules = Vec::new();
        self.block(List::System, &mut |this| {
            if !this.cursor.eat("rule") {
                let error = this.cursor.unexpected();
                return Err(match this.cursor.word {
                    "assert" => error.with_help("close the system with `}`; assertions come after it"),
                    _ if rules.is_empty() => error.with_help(HOLDS_RULES),
                    _ => error,
                });
            }
            if rules.len() == MAX_SYSTEM_RULES {
                return Err(Diagnostic::new(Kind::TableLimit, "the system has more than 1,024 rules")
                    .at(this.cursor.span())
                    .with_help("join rules that say the same of several events with `|`, or split the system"));
            }
            rules.push(this.rule(true)?);
            Ok(())
        });
        Ok(rules)
    }

    /// The rule after its keyword.
    pub(super) fn rule(&mut self, in_system: bool) -> Parse<RuleText<Expr>> {
        let name = self.documented(Topic::Rule)?;
        self.rule = Some(name.text.clone());
        let keys = self.keys()?;
        let has_message = matches!(self.cursor.token.kind, TokenKind::Quoted(_));
        let message = if has_message { Some(self.cursor.name()?.text) } else { None };
        self.cursor.expect("{")?;
        let body = self.rule_body(in_system)?;
        self.cursor.expect("}")?;
        Ok(RuleText { name, keys, message, body })
    }

    fn rule_body(&mut self, in_system: bool) -> Parse<Body<Expr>> {
        let keyword = self.cursor.span();
        let body = if self.cursor.eat("chart") {
            Body::Chart(self.chart()?)
        } else if self.cursor.eat("statechart") {
            Body::Statechart(self.statechart()?)
        } else if self.at_budget() {
            Body::Budget(self.budget()?)
        } else {
            self.expression_or_enforced()?
        };
        let (what, place) = match &body {
            Body::Statechart(_) if !in_system => ("be a statechart", keyword),
            Body::Enforced(_, Some(condition)) if !in_system => ("have a condition", condition.span.clone()),
            _ => return Ok(body),
        };
        Err(syntax_error(place, format!("only a rule of a system can {what}"), "put `system { ... }` around the rules"))
    }
}
