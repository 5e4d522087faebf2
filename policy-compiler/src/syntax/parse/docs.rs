//! Keeps the `///` comments that stand before a declared name, or before its keyword.

use super::{Parse, Parser};
use crate::syntax::comments::{Topic, doc_in};
use crate::syntax::name::Name;

impl Parser<'_> {
    /// The name after a keyword such as `rule`.
    pub(super) fn documented(&mut self, topic: Topic) -> Parse<Name> {
        let doc = doc_in(self.cursor.previous().trivia) + &doc_in(self.cursor.token.trivia);
        let name = self.cursor.name()?;
        self.keep_doc(topic, &name, &doc).map(|()| name)
    }

    pub(super) fn documented_state(&mut self) -> Parse<Name> {
        self.documented(Topic::State(self.rule.clone()))
    }

    /// The names after a keyword such as `events`, whose comment is for those without their own.
    pub(super) fn documented_list(&mut self, topic: &Topic) -> Parse<Vec<Name>> {
        let shared = doc_in(self.cursor.previous().trivia);
        let mut names = Vec::new();
        loop {
            let own = doc_in(self.cursor.token.trivia);
            let name = self.cursor.name()?;
            self.keep_doc(topic.clone(), &name, if own.is_empty() { &shared } else { &own })?;
            if *topic == Topic::Event {
                self.signature(&name)?;
            }
            names.push(name);
            if !self.cursor.eat(",") {
                return Ok(names);
            }
        }
    }

    pub(super) fn keep_doc(&mut self, topic: Topic, name: &Name, doc: &str) -> Parse {
        if !doc.is_empty() {
            // One comment can go to thousands of names, and the macro escapes each copy.
            self.budget.spend(10 * doc.len()).map_err(|error| error.at(name.span.clone()))?;
            // A name that is declared twice gets a paragraph from each place.
            self.docs.entry((topic, name.text.clone())).or_default().extend([doc, "\n"]);
        }
        Ok(())
    }
}
