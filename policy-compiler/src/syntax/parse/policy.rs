//! Parses the outline of a policy: declarations, then a body or rules, then assertions.

use super::Parser;
use super::docs::merged;
use crate::diagnostic::text::{lookalike_help, nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind};
use crate::syntax::expr::{Expr, Node};
use crate::syntax::lexer::{TokenKind, token_at};
use crate::syntax::name::{Name, Span};
use crate::syntax::tree::{Body, Fragment, Policy, Shape};

/// No fragment may be called so. Later keywords are not here, for a released policy may use them.
const KEYWORDS: [&str; 26] = [
    "accept",
    "act",
    "after",
    "always",
    "any",
    "assert",
    "before",
    "chart",
    "else",
    "eps",
    "except",
    "from",
    "goto",
    "ignore",
    "let",
    "never",
    "not",
    "on",
    "reachable",
    "refuse",
    "requires",
    "rule",
    "start",
    "state",
    "test",
    "until",
];

/// What is known of a `let` while its right side is read.
///
/// `;` means "then", so one typed after a `let` joins the next line to the fragment. That shows
/// later, as a fragment that uses itself or as a policy with no body.
pub(super) struct Definition {
    name: Name,
    /// The `;` most likely meant as the end: the last at the end of a line, or else the last.
    semicolon: Option<(Span, bool)>,
    self_reference: Option<Span>,
}

impl Parser<'_> {
    pub(super) fn policy(mut self) -> Result<Policy, Diagnostic> {
        let declared = self.declarations()?;
        let head = self.cursor.token.span.clone();
        if self.lacks_body() {
            let end = self.cursor.previous.end;
            return Err(Diagnostic::new(Kind::Parse, "the policy has no body")
                .at(if self.cursor.at_end() { end..end } else { head })
                .with_help("write an expression, a `chart` or rules here; a `let` only names a fragment"));
        }
        let shape = if self.cursor.eat("rule") {
            Shape::Rules(self.rules(false)?)
        } else if self.eat_unless_fragment("system") {
            Shape::System(self.system()?)
        } else {
            Shape::Single(self.body()?)
        };
        let mut assertions = Vec::new();
        while self.cursor.eat("assert") {
            assertions.push(self.assertion()?);
        }
        self.cursor.expect_end()?;
        let unused_fragments = self.fragments.values().filter(|it| !it.used).map(|it| it.name.clone()).collect();
        Ok(Policy { unused_fragments, declared, shape, head, assertions, docs: merged(self.docs) })
    }

    fn lacks_body(&self) -> bool {
        self.cursor.at_end() || self.cursor.at("assert")
    }

    fn body(&mut self) -> Result<Body, Diagnostic> {
        if self.eat_unless_fragment("statechart") {
            return self.statechart().map(Body::Statechart);
        }
        Ok(if self.cursor.eat("chart") { Body::Chart(self.chart()?) } else { Body::Expr(self.union()?) })
    }

    pub(super) fn definition(&mut self) -> Result<(), Diagnostic> {
        let is_bare = matches!(self.cursor.token.kind, TokenKind::Word);
        let name = self.cursor.name()?;
        if !is_bare || KEYWORDS.contains(&name.text.as_str()) {
            let cause = if is_bare { "it is a keyword" } else { "it is in quotes" };
            return Err(Diagnostic::new(
                Kind::Name,
                format!("a fragment cannot be named {}: {cause}", quoted(&name.text)),
            )
            .at(name.span)
            .with_help("choose another name, of letters, digits and `_`"));
        }
        if let Some(first) = self.fragments.get(&name.text) {
            return Err(defined_twice("fragment", &name, first.name.span.clone()));
        }
        self.cursor.expect("=")?;
        self.definition = Some(Definition { name: name.clone(), semicolon: None, self_reference: None });
        let expr = self.union()?;
        let fragment = format!("the fragment {}", quoted(&name.text));
        match self.definition.take() {
            Some(Definition { semicolon: Some((span, ends_line)), self_reference, .. })
                if self.lacks_body() && (ends_line || self_reference.is_some()) =>
            {
                Err(stray_semicolon(span, &fragment))
            }
            Some(Definition { self_reference: Some(span), .. }) => {
                Err(Diagnostic::new(Kind::Name, format!("{fragment} uses itself"))
                    .at(span)
                    .with_help("a fragment can use only earlier ones; repeat with `*` or `+`"))
            }
            _ => {
                self.fragments.insert(name.text.clone(), Fragment { name, expr, used: false });
                Ok(())
            }
        }
    }

    pub(super) fn after_semicolon(&mut self) -> Result<(), Diagnostic> {
        let Some(definition) = self.definition.as_mut().filter(|_| self.open_parentheses == 0) else {
            return Ok(());
        };
        let span = self.cursor.previous.clone();
        let word = self.cursor.token.text;
        let is_later_keyword =
            matches!(word, "events" | "actions" | "guards" | "allow" | "deny" | "host" | "statechart" | "system")
                && !self.fragments.contains_key(word)
                && definition.name.text != word;
        if is_later_keyword || matches!(word, "" | "let" | "ignore" | "chart" | "rule" | "assert") {
            return Err(stray_semicolon(span, &format!("the fragment {}", quoted(&definition.name.text))));
        }
        let ends_line = self.cursor.text[span.end..self.cursor.start()].contains('\n');
        if definition.self_reference.is_none() && (ends_line || !matches!(definition.semicolon, Some((_, true)))) {
            definition.semicolon = Some((span, ends_line));
        }
        Ok(())
    }

    /// The expression that the next word stands for.
    pub(super) fn fragment(&mut self) -> Result<Expr, Diagnostic> {
        let word = self.cursor.token.text;
        if let Some(fragment) = self.fragments.get_mut(word) {
            fragment.used = true;
            self.cursor.advance();
            return Ok(fragment.expr.clone());
        }
        if let Some(definition) = self.definition.as_mut().filter(|definition| definition.name.text == word) {
            definition.self_reference.get_or_insert(self.cursor.advance());
            return Ok(Expr::new(Node::Epsilon, 0..0));
        }
        let next = self.cursor.next_token();
        let misspelled_keyword = next.text == "("
            || nearest(
                word,
                ["actions", "chart", "events", "guards", "ignore", "let", "never", "rule", "statechart", "system"],
            )
            .is_some()
                && next.text != ":";
        if KEYWORDS.contains(&word) || (misspelled_keyword && !self.is_defined_later(word)) {
            return Err(self.cursor.unexpected());
        }
        let known = self.fragments.keys().map(String::as_str).chain(["any", "eps"]);
        let help = if self.is_defined_later(word) {
            "it is defined further down; move its `let` above this line".to_owned()
        } else if let Some(cause) = next.text.chars().next().and_then(lookalike_help) {
            format!("{} follows it: {cause}", quoted(next.text))
        } else if matches!(next.text, "." | "/") {
            "if this is a path, write `policy!(file = \"path\")`".to_owned()
        } else if (word, next.text) == ("events", ":") {
            "this looks like a lock file; give the policy that it was made from. An `events` line has no colon"
                .to_owned()
        } else if let Some(meant) = nearest(word, known) {
            format!("did you mean `{meant}`?")
        } else {
            "an event is written `test(name)`, and a fragment needs a `let` above".to_owned()
        };
        Err(Diagnostic::new(Kind::Parse, format!("unknown fragment {}", quoted(word)))
            .at(self.cursor.token.span.clone())
            .with_help(help))
    }

    fn is_defined_later(&self, word: &str) -> bool {
        let mut token = self.cursor.token.clone();
        while !matches!(token.kind, TokenKind::End) {
            let next = token_at(self.cursor.text, token.span.end);
            if (token.text, next.text) == ("let", word) {
                return true;
            }
            token = next;
        }
        false
    }
}

pub(super) fn stray_semicolon(span: Span, after: &str) -> Diagnostic {
    Diagnostic::new(Kind::Parse, format!("stray ';' after {after}"))
        .at(span)
        .with_help("remove it: `;` means \"then\", and a declaration needs nothing to end it")
}

pub(super) fn defined_twice(what: &str, name: &Name, first: Span) -> Diagnostic {
    Diagnostic::new(Kind::Name, format!("the {what} {} is defined twice", quoted(&name.text)))
        .at(name.span.clone())
        .labelled(first, "first defined here")
        .with_help("rename one of them")
}
