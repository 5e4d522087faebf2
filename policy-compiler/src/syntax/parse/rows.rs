//! Parses a `chart`.

use super::cursor::syntax_error;
use super::recovery::List;
use super::{Parse, Parser};
use crate::syntax::name::Name;
use crate::syntax::tree::{ChartText, Effect, Row, StateLine};

impl Parser<'_> {
    /// The chart after its keyword.
    pub(super) fn chart(&mut self) -> Parse<ChartText> {
        let keyword = self.cursor.previous_span();
        self.cursor.expect("{")?;
        let mut rows = Vec::new();
        let mut states = Vec::new();
        let mut start: Option<Name> = None;
        let earlier_gaps = self.recovery.gaps.len();
        self.block(List::Chart, &mut |this| {
            if this.cursor.eat("from") {
                rows.push(this.row()?);
            } else if this.cursor.eat("state") {
                let name = this.documented_state()?;
                this.no_list()?;
                states.push(StateLine { name, action: this.action()?, accept: this.cursor.eat("accept") });
            } else {
                this.cursor.expect("start")?;
                let name = this.state_name()?;
                if let Some(first) = &start {
                    let error = syntax_error(name.span, "the chart has a second `start`", "keep one");
                    return Err(error.labelled(first.span.clone(), "the first"));
                }
                start = Some(name);
            }
            Ok(())
        });
        let Some(start) = start else {
            let help = "name the first state on a line of its own, such as `start idle`";
            let error = syntax_error(keyword, "the chart has no `start`", help);
            // It may be in one of the chart's gaps.
            return Err(if self.recovery.gaps.len() > earlier_gaps { self.already_reported(error) } else { error });
        };
        Ok(ChartText { start, rows, states })
    }

    /// The row after its `from`.
    fn row(&mut self) -> Parse<Row> {
        let start = self.cursor.previous().span.start;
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
    fn list_or(&mut self, wildcard: &'static str) -> Parse<Option<Vec<Name>>> {
        let names = self.cursor.names()?;
        if let Some(name) = names.iter().find(|name| name.is_keyword(wildcard)) {
            let message = format!("`{wildcard}` cannot be part of a list");
            return if names.len() == 1 {
                Ok(None)
            } else {
                Err(syntax_error(name.span.clone(), message, "give it a row of its own"))
            };
        }
        if let Some(name) = names.iter().find(|name| name.is_keyword("any")) {
            let help = "write `on else`: it means every event that no more specific row names";
            return Err(syntax_error(name.span.clone(), "`on any` is not allowed", help));
        }
        Ok(Some(names))
    }

    fn state_name(&mut self) -> Parse<Name> {
        let name = self.cursor.name()?;
        self.no_list().map(|()| name)
    }

    fn no_list(&self) -> Parse {
        if self.cursor.at(",") {
            return Err(syntax_error(
                self.cursor.span(),
                "unexpected ','; only `from` and `on` take lists",
                "name one state here",
            ));
        }
        Ok(())
    }

    fn action(&mut self) -> Parse<Option<Name>> {
        if self.cursor.eat("act") { self.cursor.argument().map(Some) } else { Ok(None) }
    }
}
