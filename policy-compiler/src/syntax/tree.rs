//! A policy as it was written.

use super::comments::Docs;
use super::expr::Expr;
use super::name::{Name, Span};
use super::statechart::StatechartText;
use super::term::Term;
use crate::diagnostic::Lint;

pub(crate) struct Policy {
    pub(crate) unused_fragments: Vec<Name>,
    pub(crate) declared: Declared,
    pub(crate) shape: Shape,
    /// The first token after the declarations, for messages about the policy as a whole.
    pub(crate) head: Span,
    pub(crate) assertions: Vec<Property>,
    pub(crate) docs: Docs,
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
    /// Events that only the program may send.
    pub(crate) hosts: Vec<Name>,
    pub(crate) allowed: Vec<(Lint, Span)>,
    pub(crate) denied: Vec<(Lint, Span)>,
}

pub(crate) struct Fragment {
    pub(crate) name: Name,
    pub(crate) expr: Expr,
    pub(crate) used: bool,
}

pub(crate) enum Shape {
    Single(Body),
    Rules(Vec<RuleText>),
    System(Vec<RuleText>),
}

pub(crate) struct RuleText {
    pub(crate) name: Name,
    pub(crate) message: Option<String>,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    Expr(Expr),
    Chart(ChartText),
    Statechart(StatechartText),
    /// Only in a rule, and only in a system with a condition.
    Enforced(Safety<Name>, Option<Term>),
}

pub(crate) struct ChartText {
    pub(crate) start: Name,
    pub(crate) rows: Vec<Row>,
    pub(crate) states: Vec<StateLine>,
}

pub(crate) struct Row {
    /// `None` is `any`.
    pub(crate) from: Option<Vec<Name>>,
    /// `None` is `else`.
    pub(crate) on: Option<Vec<Name>>,
    pub(crate) effect: Effect,
    pub(crate) span: Span,
}

pub(crate) enum Effect {
    Refuse,
    Step { action: Option<Name>, goto: Option<Name> },
}

pub(crate) struct StateLine {
    pub(crate) name: Name,
    pub(crate) action: Option<Name>,
    pub(crate) accept: bool,
}

pub(crate) struct Property {
    pub(crate) claim: Claim,
    /// As written, on one line.
    pub(crate) text: String,
    pub(crate) span: Span,
}

pub(crate) enum Claim {
    Safety(Safety<Letter>),
    /// `always reachable X [by events] [if C]`, where X is any of these letters and conditions.
    Reachable {
        letters: Vec<Letter>,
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
    OnlyIf(Vec<Letter>, Term),
    /// `X ensures C`
    Ensures(Vec<Letter>, Term),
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
    pub(crate) z: Vec<L>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Requires,
    Never,
    Before,
    After,
    /// As a rule. The assertion is [`Claim::OnlyIf`].
    OnlyIf,
    LeadsTo,
    Eventually,
}

impl Relation {
    /// Whether it says what must still come, and forbids nothing.
    pub(crate) fn is_obligation(self) -> bool {
        matches!(self, Self::LeadsTo | Self::Eventually)
    }
}

impl<L> Safety<L> {
    pub(crate) fn letters(&self) -> impl Iterator<Item = &L> {
        self.x.iter().chain(&self.y).chain(&self.z)
    }
}
