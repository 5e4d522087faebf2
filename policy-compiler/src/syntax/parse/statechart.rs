//! Parses a `statechart`: its variables, and the tree of its states.

use std::collections::BTreeMap;

use super::Parser;
use super::policy::defined_twice;
use super::term::RESERVED;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::settings::limits::MAX_NAMES;
use crate::syntax::comments::Topic;
use crate::syntax::lexer::TokenKind;
use crate::syntax::name::{Name, Span};
use crate::syntax::statechart::{Move, NodeKind, NodeText, StatechartText, VariableText};

const MAX_VARIABLES: usize = 256;

impl Parser<'_> {
    /// The statechart after its keyword.
    pub(super) fn statechart(&mut self) -> Result<StatechartText, Diagnostic> {
        let root = Name { text: String::new(), span: self.cursor.previous.clone() };
        let ordered = self.cursor.eat("ordered");
        self.cursor.expect("{")?;
        let mut variables: Vec<VariableText> = Vec::new();
        while self.cursor.eat("var") {
            let variable = self.variable()?;
            if let Some(first) = variables.iter().find(|first| first.name == variable.name) {
                return Err(defined_twice("variable", &variable.name, first.name.span.clone()));
            } else if variables.len() == MAX_VARIABLES {
                return Err(too_many("256 variables", variable.name.span));
            }
            variables.push(variable);
        }
        let mut nodes = vec![node(root, NodeKind::State, 0, 1)];
        self.items(0, &mut nodes)?;
        let mut taken: BTreeMap<&str, &Span> = BTreeMap::new();
        for NodeText { name, .. } in &nodes[1..] {
            if let Some(first) = taken.insert(&name.text, &name.span) {
                let help =
                    "a name stands for one state in the whole statechart; rename one, or put both bodies in one place";
                return Err(defined_twice("state", name, first.clone()).with_help(help));
            }
        }
        Ok(StatechartText { ordered, variables, nodes })
    }

    fn variable(&mut self) -> Result<VariableText, Diagnostic> {
        let is_bare = matches!(self.cursor.token.kind, TokenKind::Word);
        let name = self.documented(Topic::Variable)?;
        if !is_bare || RESERVED.contains(&name.text.as_str()) {
            let message = format!(
                "a variable cannot be named {}: {}",
                quoted(&name.text),
                if is_bare { "it is a keyword" } else { "it is in quotes" }
            );
            return Err(Diagnostic::new(Kind::Name, message)
                .at(name.span)
                .with_help("choose another name, of letters, digits and `_`"));
        }
        let example = |error: Diagnostic| {
            error.with_help("write `var count: 0..=3 = 0` or `var armed: bool = false`; the proofs need the range")
        };
        self.cursor.expect(":").map_err(example)?;
        let mut range = None;
        if !self.cursor.eat("bool") {
            let start = self.cursor.start();
            let least = self.integer().map_err(example)?;
            self.cursor.expect("..=").map_err(example)?;
            let greatest = self.integer()?;
            let fits = least >= 0 || (i32::try_from(least).is_ok() && i32::try_from(greatest).is_ok());
            if least > greatest || !fits {
                let message = if fits { "this range is empty" } else { "this range fits neither `u32` nor `i32`" };
                return Err(Diagnostic::new(Kind::Parse, message)
                    .at(self.cursor.since(start))
                    .with_help("write the least value that it takes, then the greatest"));
            }
            range = Some((least, greatest));
        }
        self.cursor.expect("=").map_err(example)?;
        Ok(VariableText { name, range, initial: self.term()? })
    }

    /// What stands in a state, up to and with its `}`.
    fn items(&mut self, owner: usize, nodes: &mut Vec<NodeText>) -> Result<(), Diagnostic> {
        while !self.cursor.eat("}") {
            self.check_place(&nodes[owner], owner == 0)?;
            if let Some(kind) = self.node_kind()? {
                self.child(kind, owner, nodes)?;
            } else if self.cursor.eat("start") {
                let targets = self.cursor.names()?;
                if let Some(first) = &nodes[owner].start {
                    return Err(Diagnostic::new(Kind::Parse, "this is a second `start` in one place")
                        .at(targets[0].span.clone())
                        .labelled(first.targets[0].span.clone(), "the first")
                        .with_help("keep one"));
                }
                nodes[owner].start = Some(Move { targets, effects: self.effects()?, within: false });
            } else if self.cursor.eat("entry") {
                nodes[owner].entry.extend(self.some_effects()?);
            } else if self.cursor.eat("exit") {
                nodes[owner].exit.extend(self.some_effects()?);
            } else {
                let row = self.transition(&nodes[owner].name)?;
                nodes[owner].rows.push(row);
            }
        }
        nodes[owner].end = nodes.len();
        Ok(())
    }

    fn node_kind(&mut self) -> Result<Option<NodeKind>, Diagnostic> {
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

    fn child(&mut self, kind: NodeKind, parent: usize, nodes: &mut Vec<NodeText>) -> Result<(), Diagnostic> {
        let name = self.documented_state()?;
        let number = nodes.len();
        if number > MAX_NAMES {
            return Err(too_many("4,096 states", name.span));
        }
        nodes.push(node(name, kind, parent, number + 1));
        if matches!(kind, NodeKind::History { .. }) {
            let effects = self.effects()?;
            let help = "say where it leads while it remembers nothing: `history last goto first`";
            self.cursor.expect("goto").map_err(|error| error.with_help(help))?;
            nodes[number].start = Some(Move { effects, targets: self.cursor.names()?, within: false });
        } else if self.cursor.eat("{") {
            self.deeper(|this| this.items(number, nodes))?;
        }
        Ok(())
    }

    /// Refuses an item that cannot stand in `owner`.
    fn check_place(&self, owner: &NodeText, is_root: bool) -> Result<(), Diagnostic> {
        let word = self.cursor.token.text;
        let (message, help) = match (word, owner.kind) {
            ("var", _) => {
                ("a `var` cannot stand here".to_owned(), "move it to the top of the statechart, before all else")
            }
            ("from", _) => {
                ("a statechart has no `from`".to_owned(), "put the row in its state: `state idle { on go goto busy }`")
            }
            ("after" | "history" | "deep" | "exit", _) if is_root => (
                format!("`{word}` needs a state around it, for the statechart itself is never left"),
                "move it into a state, or put one state around all the others",
            ),
            ("start", NodeKind::Parallel) => {
                ("a `parallel` has no `start`: all its regions start".to_owned(), "put a `start` in each region")
            }
            ("final", NodeKind::Parallel) => {
                ("a `final` cannot be a region".to_owned(), "put it inside the region that it ends")
            }
            (
                "on" | "after" | "always" | "start" | "state" | "parallel" | "final" | "history" | "deep",
                NodeKind::Final,
            ) => (
                format!("a `final` state cannot hold `{word}`"),
                "it takes only `entry` and `exit`; make it a `state`, or write `on done(parent)` further out",
            ),
            _ => return Ok(()),
        };
        Err(Diagnostic::new(Kind::Parse, message).at(self.cursor.token.span.clone()).with_help(help))
    }
}

fn node(name: Name, kind: NodeKind, parent: usize, end: usize) -> NodeText {
    NodeText { name, kind, parent, end, start: None, entry: Vec::new(), exit: Vec::new(), rows: Vec::new() }
}

fn too_many(limit: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Kind::TableLimit, format!("the statechart has more than {limit}"))
        .at(span)
        .with_help("split it into several policies")
}
