//! Parses rules, bare or in a `system`.

use std::collections::BTreeMap;

use super::Parser;
use super::policy::defined_twice;
use crate::diagnostic::{Diagnostic, Kind};
use crate::settings::limits::MAX_SYSTEM_RULES;
use crate::syntax::comments::Topic;
use crate::syntax::lexer::TokenKind;
use crate::syntax::name::Span;
use crate::syntax::tree::{Body, RuleText};

impl Parser<'_> {
    /// The system after its keyword.
    pub(super) fn system(&mut self) -> Result<Vec<RuleText>, Diagnostic> {
        self.cursor.expect("{")?;
        self.cursor.expect("rule").map_err(|error| error.with_help("a system holds rules: `rule name { ... }`"))?;
        let rules = self.rules(true)?;
        if self.cursor.at("assert") {
            return Err(self.cursor.unexpected().with_help("close the system with `}`; assertions come after it"));
        }
        self.cursor.expect("}").map(|()| rules)
    }

    /// The rules, after the first `rule`.
    pub(super) fn rules(&mut self, in_system: bool) -> Result<Vec<RuleText>, Diagnostic> {
        let mut rules = Vec::new();
        let mut taken: BTreeMap<String, Span> = BTreeMap::new();
        loop {
            let name = self.documented(Topic::Rule)?;
            self.rule = Some(name.text.clone());
            if let Some(first) = taken.insert(name.text.clone(), name.span.clone()) {
                return Err(defined_twice("rule", &name, first));
            } else if in_system && rules.len() == MAX_SYSTEM_RULES {
                return Err(Diagnostic::new(Kind::TableLimit, "the system has more than 1,024 rules")
                    .at(name.span)
                    .with_help("join rules that say the same of several events with `|`, or split the system"));
            }
            let message = if matches!(self.cursor.token.kind, TokenKind::Quoted(_)) {
                Some(self.cursor.name()?.text)
            } else {
                None
            };
            self.cursor.expect("{")?;
            let body = self.rule_body(in_system)?;
            self.cursor.expect("}")?;
            rules.push(RuleText { name, message, body });
            if !self.cursor.eat("rule") {
                return Ok(rules);
            }
        }
    }

    fn rule_body(&mut self, in_system: bool) -> Result<Body, Diagnostic> {
        let keyword = self.cursor.token.span.clone();
        let body = if self.cursor.eat("chart") {
            Body::Chart(self.chart()?)
        } else if self.eat_unless_fragment("statechart") {
            Body::Statechart(self.statechart()?)
        } else {
            self.expression_or_enforced()?
        };
        let (what, place) = match &body {
            Body::Statechart(_) if !in_system => ("be a statechart", keyword),
            Body::Enforced(_, Some(condition)) if !in_system => ("have a condition", condition.span.clone()),
            _ => return Ok(body),
        };
        Err(Diagnostic::new(Kind::Parse, format!("only a rule of a system can {what}"))
            .at(place)
            .with_help("put `system { ... }` around the rules"))
    }
}
