//! Keeps the `///` comments that stand before a declared name, or before its keyword.

use super::Parser;
use crate::diagnostic::Diagnostic;
use crate::syntax::comments::{Docs, Topic};
use crate::syntax::name::Name;

impl Parser<'_> {
    /// The name after a keyword such as `rule`.
    pub(super) fn documented(&mut self, topic: Topic) -> Result<Name, Diagnostic> {
        let doc = self.cursor.previous_doc() + &self.cursor.doc();
        let name = self.cursor.name()?;
        self.document(topic, &name, &doc).map(|()| name)
    }

    pub(super) fn documented_state(&mut self) -> Result<Name, Diagnostic> {
        self.documented(Topic::State(self.rule.clone()))
    }

    /// The names after a keyword such as `events`, whose comment is for those without their own.
    pub(super) fn documented_list(&mut self, topic: &Topic) -> Result<Vec<Name>, Diagnostic> {
        let shared = self.cursor.previous_doc();
        let mut names = Vec::new();
        loop {
            let own = self.cursor.doc();
            let name = self.cursor.name()?;
            self.document(topic.clone(), &name, if own.is_empty() { &shared } else { &own })?;
            names.push(name);
            if !self.cursor.eat(",") {
                return Ok(names);
            }
        }
    }

    pub(super) fn document(&mut self, topic: Topic, name: &Name, doc: &str) -> Result<(), Diagnostic> {
        if !doc.is_empty() {
            // One comment can go to thousands of names, and the macro escapes each copy.
            self.budget.spend(10 * doc.len()).map_err(|error| error.at(name.span.clone()))?;
            self.docs.push(((topic, name.text.clone()), format!("{doc}\n")));
        }
        Ok(())
    }
}

/// A name that is declared twice gets a paragraph from each place.
pub(super) fn merged(mut docs: Docs) -> Docs {
    docs.sort_by(|a, b| a.0.cmp(&b.0));
    docs.dedup_by(|(later, more), (earlier, doc)| {
        if later == earlier {
            doc.push_str(more);
        }
        later == earlier
    });
    docs
}
