//! Parses the lines before the body.

use super::Parser;
use super::policy::stray_semicolon;
use crate::diagnostic::text::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind, Lint};
use crate::syntax::comments::Topic;
use crate::syntax::name::Span;
use crate::syntax::tree::Declared;

impl Parser<'_> {
    pub(super) fn declarations(&mut self) -> Result<Declared, Diagnostic> {
        let mut declared = Declared::default();
        loop {
            let keyword = self.cursor.token.text;
            if self.cursor.eat("let") {
                self.definition()?;
                continue;
            } else if self.cursor.eat("ignore") {
                declared.ignored.extend(self.documented_list(&Topic::Event)?);
            } else if self.cursor.next_token().text != ":" && self.eat_unless_fragment("events") {
                declared.events.get_or_insert_default().extend(self.documented_list(&Topic::Event)?);
            } else if self.eat_unless_fragment("actions") {
                declared.actions.get_or_insert_default().extend(self.documented_list(&Topic::Action)?);
            } else if self.eat_unless_fragment("guards") {
                declared.guards.get_or_insert_default().extend(self.documented_list(&Topic::Guard)?);
            } else if self.eat_unless_fragment("host") {
                declared.hosts.extend(self.cursor.names()?);
            } else if self.eat_unless_fragment("allow") {
                self.lints(&mut declared.allowed, &declared.denied)?;
            } else if self.eat_unless_fragment("deny") {
                self.lints(&mut declared.denied, &declared.allowed)?;
            } else {
                return Ok(declared);
            }
            if self.cursor.at(";") {
                return Err(stray_semicolon(self.cursor.token.span.clone(), &format!("`{keyword}`")));
            }
        }
    }

    fn lints(&mut self, named: &mut Vec<(Lint, Span)>, opposite: &[(Lint, Span)]) -> Result<(), Diagnostic> {
        self.cursor
            .expect("(")
            .map_err(|error| error.with_help("write the warnings in parentheses: `allow(no_progress)`"))?;
        for name in self.cursor.names()? {
            let Some(lint) = Lint::from_name(&name.text) else {
                let known: Vec<&str> = Lint::ALL.iter().map(|lint| lint.name()).collect();
                let help = match nearest(&name.text, known.iter().copied()) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!("the warnings are {}", known.join(", ")),
                };
                let message = format!("unknown warning {}", quoted(&name.text));
                return Err(Diagnostic::new(Kind::Name, message).at(name.span).with_help(help));
            };
            if let Some((_, first)) = opposite.iter().find(|(other, _)| *other == lint) {
                return Err(Diagnostic::new(Kind::Name, format!("`{lint}` is both allowed and denied"))
                    .at(name.span)
                    .labelled(first.clone(), "the other")
                    .with_help("keep one"));
            }
            if named.iter().all(|(other, _)| *other != lint) {
                named.push((lint, name.span));
            }
        }
        self.cursor.expect(")")
    }
}
