//! Parses a `statechart`: the tree of its states.

use super::cursor::syntax_error;
use super::recovery::List;
use super::variables::MAX_VARIABLES;
use super::{Parse, Parser};
use crate::diagnostic::{Diagnostic, Kind};
use crate::settings::limits::MAX_NAMES;
use crate::syntax::keywords::UNRESERVED_LINES;
use crate::syntax::name::{Name, Span};
use crate::syntax::statechart::{Move, NodeKind, NodeText, StatechartText};

impl Parser<'_> {
    /// The statechart after its keyword.
    pub(super) fn statechart(&mut self) -> Parse<StatechartText> {
        let root = Name { text: String::new(), span: self.cursor.previous_span() };
        let ordered = self.cursor.eat("ordered");
        self.cursor.expect("{")?;
        let variables = if self.rule.is_none() { std::mem::take(&mut self.params) } else { Vec::new() };
        let mut text = StatechartText { ordered, variables, nodes: vec![node(root, NodeKind::State, 0, 1)] };
        let mut takes_variables = true;
        self.block(List::State, &mut |this| {
            if !(takes_variables && this.cursor.eat("var")) {
                this.state_item(0, &mut text.nodes)?;
                takes_variables = false;
            } else if text.variables.len() == MAX_VARIABLES {
                return Err(too_many("256 variables", this.cursor.span()));
            } else {
                text.variables.push(this.variable()?);
            }
            Ok(())
        });
        text.nodes[0].end = text.nodes.len();
        Ok(text)
    }

    /// One item in the state with the number `owner`.
    fn state_item(&mut self, owner: usize, nodes: &mut Vec<NodeText>) -> Parse {
        self.check_place(&nodes[owner], owner == 0)?;
        if let Some(kind) = self.node_kind()? {
            self.child(kind, owner, nodes)?;
        } else if self.cursor.eat("start") {
            let targets = self.cursor.names()?;
            nodes[owner].start = Some(Move { targets, effects: self.effects()?, ..Move::default() });
        } else if self.cursor.eat("entry") {
            nodes[owner].entry.extend(self.some_effects()?);
        } else if self.cursor.eat("exit") {
            nodes[owner].exit.extend(self.some_effects()?);
        } else if self.cursor.eat("defer") {
            nodes[owner].defers.extend(self.defers()?);
        } else {
            let row = self.transition(&nodes[owner].name)?;
            nodes[owner].rows.push(row);
        }
        Ok(())
    }

    /// What stands in the state with the number `owner`, after its `{`.
    fn state_block(&mut self, owner: usize, nodes: &mut Vec<NodeText>) -> Parse {
        self.deeper(|this| {
            this.block(List::State, &mut |this| this.state_item(owner, nodes));
            Ok(())
        })?;
        nodes[owner].end = nodes.len();
        Ok(())
    }

    /// Reads the block of a state whose first line is broken, only to find the mistakes in it.
    pub(super) fn block_of_unknown_state(&mut self) -> Parse {
        let name = Name { text: String::new(), span: self.cursor.advance() };
        self.state_block(1, &mut vec![node(name.clone(), NodeKind::State, 0, 2), node(name, NodeKind::State, 0, 2)])
    }

    fn node_kind(&mut self) -> Parse<Option<NodeKind>> {
        if self.cursor.eat("deep") {
            return self.cursor.expect("history").map(|()| Some(NodeKind::History { deep: true }));
        }
        let kinds = [
            ("state", NodeKind::State),
            ("parallel", NodeKind::Parallel),
            ("final", NodeKind::Final),
            ("history", NodeKind::History { deep: false }),
        ];
        Ok(kinds.into_iter().find(|(keyword, _)| self.cursor.eat(keyword)).map(|(_, kind)| kind))
    }

    fn child(&mut self, kind: NodeKind, parent: usize, nodes: &mut Vec<NodeText>) -> Parse {
        let name = self.documented_state()?;
        let number = nodes.len();
        if number > MAX_NAMES {
            return Err(too_many("4,096 states", name.span));
        }
        nodes.push(node(name, kind, parent, number + 1));
        if matches!(kind, NodeKind::History { .. }) {
            let effects = self.effects()?;
            let help = "say where it leads while it remembers nothing: `history last goto first`";
            self.cursor.expect_with_help("goto", help)?;
            nodes[number].start = Some(Move { effects, targets: self.cursor.names()?, ..Move::default() });
        } else if self.cursor.eat("{") {
            self.state_block(number, nodes)?;
        }
        Ok(())
    }

    /// Refuses an item that cannot stand in `owner`.
    fn check_place(&self, owner: &NodeText, is_root: bool) -> Parse {
        let word = self.cursor.word;
        let starts = owner.start.as_ref().map_or(&[][..], |start| &start.targets);
        let (message, help) = match (word, owner.kind) {
            ("var", _) => {
                ("a `var` cannot stand here".to_owned(), "move it to the top of the statechart, before all else")
            }
            _ if UNRESERVED_LINES.contains(&word) => {
                (format!("a `{word}` cannot stand here"), "it is a line of the policy; move it above `statechart`")
            }
            ("from", _) => {
                ("a statechart has no `from`".to_owned(), "put the row in its state: `state idle { on go goto busy }`")
            }
            ("after" | "every" | "defer" | "history" | "deep" | "exit", _) if is_root => (
                format!("`{word}` needs a state around it, for the statechart itself is never left"),
                "move it into a state, or put one state around all the others",
            ),
            ("start", NodeKind::Parallel) => {
                ("a `parallel` has no `start`: all its regions start".to_owned(), "put a `start` in each region")
            }
            ("start", NodeKind::State) if !starts.is_empty() => {
                let error =
                    syntax_error(self.cursor.peek(1).span.clone(), "this is a second `start` in one place", "keep one");
                return Err(error.labelled(starts[0].span.clone(), "the first"));
            }
            ("final", NodeKind::Parallel) => {
                ("a `final` cannot be a region".to_owned(), "put it inside the region that it ends")
            }
            (
                "on" | "after" | "every" | "always" | "defer" | "start" | "state" | "parallel" | "final" | "history"
                | "deep",
                NodeKind::Final,
            ) => (
                format!("a `final` state cannot hold `{word}`"),
                "it takes only `entry` and `exit`; make it a `state`, or write `on done(parent)` further out",
            ),
            _ => return Ok(()),
        };
        Err(syntax_error(self.cursor.span(), message, help))
    }
}

fn node(name: Name, kind: NodeKind, parent: usize, end: usize) -> NodeText {
    NodeText {
        name,
        kind,
        parent,
        end,
        start: None,
        entry: Vec::new(),
        exit: Vec::new(),
        rows: Vec::new(),
        defers: Vec::new(),
    }
}

pub(super) fn too_many(limit: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Kind::TableLimit, format!("the statechart has more than {limit}"))
        .at(span)
        .with_help("split it into several policies")
}
