//! The tree of a policy.
//!
//! The parser gives a [`Document`], and `resolve` makes a `Policy` of it. Their parts differ only in the type
//! parameter, which is what a property is about: an [`Expr`] as written, and then single letters or events.

use std::time::Duration;

use super::comments::Docs;
use super::expr::Expr;
use super::gate::{BudgetText, GateText};
use super::name::{Name, Span};
use super::statechart::StatechartText;
use super::term::Term;
use crate::diagnostic::Lint;

/// A policy as it was written, less the items that have a syntax error.
#[derive(Default)]
pub(crate) struct Document {
    pub(crate) fragments: Vec<Fragment>,
    pub(crate) declared: Declared,
    /// The names in the `allow` and `deny` lines.
    pub(crate) lints: Vec<(LintLevel, Name)>,
    pub(crate) shape: Option<Shape<Expr>>,
    pub(crate) head: Span,
    pub(crate) assertions: Vec<Property<Expr>>,
    pub(crate) docs: Docs,
}

#[derive(Clone, Copy)]
pub(crate) enum LintLevel {
    Allow,
    Deny,
}

/// The lines before the body, apart from `let`.
#[derive(Default)]
pub(crate) struct Declared {
    pub(crate) ignored: Vec<Name>,
    /// With such a line, there is no other event.
    pub(crate) events: Option<Vec<Name>>,
    /// With such a line, there is no other action.
    pub(crate) actions: Option<Vec<Name>>,
    /// With such a line, there is no other guard.
    pub(crate) guards: Option<Vec<Name>>,
    pub(crate) constants: Vec<Constant>,
    pub(crate) gate: GateText,
    /// Events that only the program may send.
    pub(crate) hosts: Vec<Name>,
    /// `resolve` fills this and `denied` from [`Document::lints`].
    pub(crate) allowed: Vec<(Lint, Span)>,
    pub(crate) denied: Vec<(Lint, Span)>,
}

/// A `const` line. The parser has put its value wherever it is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: Quantity,
}

/// The value of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// It fits `u32` or `i32`.
    Number(i64),
    /// It is a whole number of microseconds.
    Duration(Duration),
}

pub(crate) struct Fragment {
    pub(crate) name: Name,
    pub(crate) expr: Expr,
    /// Its right side.
    pub(crate) span: Span,
}

pub(crate) enum Shape<L = Name> {
    Single(Body<L>),
    Rules(Vec<RuleText<L>>),
    System(Vec<RuleText<L>>),
}

impl Shape {
    pub(crate) fn bodies(&self) -> Vec<&Body> {
        match self {
            Self::Single(body) => vec![body],
            Self::Rules(rules) | Self::System(rules) => rules.iter().map(|rule| &rule.body).collect(),
        }
    }
}

pub(crate) struct RuleText<L = Name> {
    pub(crate) name: Name,
    pub(crate) keys: Vec<Name>,
    pub(crate) message: Option<String>,
    pub(crate) body: Body<L>,
}

pub(crate) enum Body<L = Name> {
    Expr(Expr),
    Chart(ChartText),
    Statechart(StatechartText),
    /// Only in a rule, and only in a system with a condition.
    Enforced(Safety<L>, Option<Term>),
    /// Only in a gate.
    Budget(BudgetText<L>),
}

pub(crate) struct ChartText {
    pub(crate) start: Name,
    pub(crate) rows: Vec<Row>,
    pub(crate) states: Vec<StateLine>,
}

#[derive(Clone)]
pub(crate) struct Row {
    /// `None` is `any`.
    pub(crate) from: Option<Vec<Name>>,
    /// `None` is `else`.
    pub(crate) on: Option<Vec<Name>>,
    pub(crate) effect: Effect,
    pub(crate) span: Span,
}

#[derive(Clone)]
pub(crate) enum Effect {
    Refuse,
    Step { action: Option<Name>, goto: Option<Name> },
}

#[derive(Clone)]
pub(crate) struct StateLine {
    pub(crate) name: Name,
    pub(crate) action: Option<Name>,
    pub(crate) accept: bool,
}

pub(crate) struct Property<L = Letter> {
    pub(crate) claim: Claim<L>,
    /// Only in a gate.
    pub(crate) keys: Vec<Name>,
    /// As written, on one line.
    pub(crate) text: String,
    pub(crate) span: Span,
}

pub(crate) enum Claim<L = Letter> {
    Safety(Safety<L>),
    /// `always reachable X [by events] [if C]`, where X is any of these letters and conditions.
    Reachable {
        letters: Vec<L>,
        conditions: Vec<Term>,
        by: Option<Vec<Name>>,
        when: Option<Term>,
    },
    /// `always handles events [if C]`
    Handles {
        events: Vec<Name>,
        when: Option<Term>,
    },
    /// `always C`
    Always(Term),
    /// `X only if C`
    OnlyIf(Vec<L>, Term),
    /// `X ensures C`
    Ensures(Vec<L>, Term),
}

#[derive(Clone)]
pub(crate) enum Letter {
    Event(Name),
    Action(Name),
}

/// A property that one bit of memory can follow, such as `X requires Y` or `X leads to Y`.
pub(crate) struct Safety<L> {
    pub(crate) relation: Relation,
    pub(crate) x: Vec<L>,
    pub(crate) y: Vec<L>,
    /// Its `until`, or its `undone by`.
    pub(crate) z: Vec<L>,
    pub(crate) within: Option<Duration>,
}

/// What a property says of its X.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `X requires Y`
    Requires,
    /// `never X`
    Never,
    /// `never X before Y`
    Before,
    /// `never X after Y`
    After,
    /// `X only after Y`
    OnlyAfter,
    /// `X only if C`, as a rule.
    OnlyIf,
    /// `X leads to Y`
    LeadsTo,
    /// `eventually X`
    Eventually,
}

impl Relation {
    /// Whether it says what must still come, and forbids nothing.
    pub(crate) fn is_obligation(self) -> bool {
        matches!(self, Self::LeadsTo | Self::Eventually)
    }
}

impl<L> Safety<L> {
    pub(crate) fn map<M>(&self, mut convert: impl FnMut(&[L]) -> Vec<M>) -> Safety<M> {
        let Self { relation, within, .. } = *self;
        Safety { relation, x: convert(&self.x), y: convert(&self.y), z: convert(&self.z), within }
    }

    pub(crate) fn letters(&self) -> impl Iterator<Item = &L> {
        self.x.iter().chain(&self.y).chain(&self.z)
    }
}
