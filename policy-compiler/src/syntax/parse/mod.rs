//! The parser, with a file for each part of the grammar.

mod cursor;
mod declarations;
mod docs;
pub(crate) mod expression;
mod policy;
mod property;
mod rows;
mod rules;
mod statechart;
mod term;
mod transitions;

use std::collections::BTreeMap;

use self::cursor::Cursor;
use crate::diagnostic::{Diagnostic, Kind, Source};
use crate::settings::Budget;
use crate::settings::limits::MAX_TEXT_BYTES;
use crate::syntax::comments::Docs;
use crate::syntax::expr::Expr;
use crate::syntax::tree::{Fragment, Policy};

/// A recursive-descent parser. Each file here adds its part.
struct Parser<'a> {
    cursor: Cursor<'a>,
    budget: &'a mut Budget,
    fragments: BTreeMap<String, Fragment>,
    /// The `let` whose right side is being read.
    definition: Option<policy::Definition>,
    open_parentheses: usize,
    /// The name of the rule that is being read.
    rule: Option<String>,
    docs: Docs,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, budget: &'a mut Budget) -> Result<Self, Diagnostic> {
        let text = source.whole_text()?;
        if text.len() > MAX_TEXT_BYTES {
            return Err(Diagnostic::new(Kind::TextLimit, format!("the policy has {} bytes, over 1 MiB", text.len()))
                .with_help("name repeated parts with `let`, or split the policy"));
        }
        Self::of_any_length(text, budget)
    }

    fn of_any_length(text: &'a str, budget: &'a mut Budget) -> Result<Self, Diagnostic> {
        let cursor = Cursor::new(text);
        if cursor.at_end() {
            return Err(Diagnostic::new(Kind::Empty, "empty policy")
                .at(0..0)
                .with_help("write at least one step, such as `test(ping) ; act(ack)`; `//` starts a comment"));
        }
        Ok(Self {
            cursor,
            budget,
            fragments: BTreeMap::new(),
            definition: None,
            open_parentheses: 0,
            rule: None,
            docs: Docs::new(),
        })
    }

    /// Takes a keyword that a released policy may have defined as a fragment, which it then stays.
    fn eat_unless_fragment(&mut self, keyword: &'static str) -> bool {
        !self.fragments.contains_key(keyword) && self.cursor.eat(keyword)
    }
}

pub(crate) fn parse_policy(source: &Source, budget: &mut Budget) -> Result<Policy, Diagnostic> {
    Parser::new(source, budget)?.policy()
}

/// The policy in a lock file, which has a limit of its own.
pub(crate) fn parse_locked(text: &str, budget: &mut Budget) -> Result<Policy, Diagnostic> {
    Parser::of_any_length(text, budget)?.policy()
}

/// Parses one expression, to the tree that the builders make.
///
/// # Errors
/// If the text is anything but one expression. [`compile`](crate::compile) takes whole policies.
pub fn parse(source: &Source) -> Result<Expr, Diagnostic> {
    let mut budget = Budget::for_compiling();
    let mut parser = Parser::new(source, &mut budget)?;
    let expr = parser.union()?;
    parser.cursor.expect_end()?;
    Ok(expr)
}
