//! Parses a `chart`.

use super::Parser;
use crate::diagnostic::{Diagnostic, Kind};
use crate::syntax::name::Name;
use crate::syntax::tree::{ChartText, Effect, Row, StateLine};

impl Parser<'_> {
    /// The chart after its keyword.
    pub(super) fn chart(&mut self) -> Result<ChartText, Diagnostic> {
        let keyword = self.cursor.previous.clone();
        self.cursor.expect("{")?;
        let mut rows = Vec::new();
        let mut states = Vec::new();
        let mut start: Option<Name> = None;
        while !self.cursor.eat("}") {
            if self.cursor.eat("from") {
                rows.push(self.row()?);
            } else if self.cursor.eat("state") {
                let name = self.documented_state()?;
                self.no_list()?;
                states.push(StateLine { name, action: self.action()?, accept: self.cursor.eat("accept") });
            } else {
                self.cursor.expect("start")?;
                let name = self.state_name()?;
                if let Some(first) = start.replace(name.clone()) {
                    return Err(Diagnostic::new(Kind::Parse, "the chart has a second `start`")
                        .at(name.span)
                        .labelled(first.span, "the first")
                        .with_help("keep one"));
                }
            }
        }
        let start = start.ok_or_else(|| {
            Diagnostic::new(Kind::Parse, "the chart has no `start`")
                .at(keyword)
                .with_help("name the first state on a line of its own, such as `start idle`")
        })?;
        Ok(ChartText { start, rows, states })
    }

    /// The row after its `from`.
    fn row(&mut self) -> Result<Row, Diagnostic> {
        let start = self.cursor.previous.start;
        let from = self.list_or("any")?;
        self.cursor.expect("on")?;
        let on = self.list_or("else")?;
        let effect = if self.cursor.eat("refuse") {
            Effect::Refuse
        } else {
            let action = self.action()?;
            Effect::Step { action, goto: if self.cursor.eat("goto") { Some(self.state_name()?) } else { None } }
        };
        Ok(Row { from, on, effect, span: self.cursor.since(start) })
    }

    /// A list of names, or `None` for `wildcard` alone.
    fn list_or(&mut self, wildcard: &'static str) -> Result<Option<Vec<Name>>, Diagnostic> {
        let names = self.cursor.names()?;
        for name in &names {
            let (message, help) = match &self.cursor.text[name.span.clone()] {
                word if word == wildcard && names.len() == 1 => return Ok(None),
                word if word == wildcard => (format!("`{word}` cannot be part of a list"), "give it a row of its own"),
                "any" => (
                    "`on any` is not allowed".to_owned(),
                    "write `on else`: it means every event that no more specific row names",
                ),
                _ => continue,
            };
            return Err(Diagnostic::new(Kind::Parse, message).at(name.span.clone()).with_help(help));
        }
        Ok(Some(names))
    }

    fn state_name(&mut self) -> Result<Name, Diagnostic> {
        let name = self.cursor.name()?;
        self.no_list().map(|()| name)
    }

    fn no_list(&self) -> Result<(), Diagnostic> {
        if self.cursor.at(",") {
            return Err(Diagnostic::new(Kind::Parse, "unexpected ','; only `from` and `on` take lists")
                .at(self.cursor.token.span.clone())
                .with_help("name one state here"));
        }
        Ok(())
    }

    fn action(&mut self) -> Result<Option<Name>, Diagnostic> {
        if self.cursor.eat("act") { self.cursor.argument().map(Some) } else { Ok(None) }
    }
}
