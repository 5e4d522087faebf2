//! A statechart as it was written.

use std::fmt;
use std::time::Duration;

use super::name::{Name, Span};
use super::term::Term;

pub(crate) struct StatechartText {
    pub(crate) ordered: bool,
    pub(crate) variables: Vec<VariableText>,
    /// In the order of the text. The first stands for the statechart itself.
    pub(crate) nodes: Vec<NodeText>,
}

pub(crate) struct VariableText {
    pub(crate) name: Name,
    /// `None` is `bool`.
    pub(crate) range: Option<(i64, i64)>,
    pub(crate) initial: Term,
}

/// What a node of a statechart is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// It is in exactly one of its children, if it has any.
    State,
    /// It is in all its children.
    Parallel,
    /// Entering it finishes its parent.
    Final,
    /// It remembers where its parent was.
    History {
        /// Whether it remembers the innermost states, and not just the child.
        deep: bool,
    },
}

pub(crate) struct NodeText {
    pub(crate) name: Name,
    pub(crate) kind: NodeKind,
    pub(crate) parent: usize,
    /// The first node after this one that is not inside it.
    pub(crate) end: usize,
    /// Its `start` line, or where a history goes while it has no value.
    pub(crate) start: Option<Move>,
    pub(crate) entry: Vec<EffectText>,
    pub(crate) exit: Vec<EffectText>,
    pub(crate) rows: Vec<RowText>,
}

#[derive(Default)]
pub(crate) struct Move {
    pub(crate) effects: Vec<EffectText>,
    pub(crate) targets: Vec<Name>,
    pub(crate) within: bool,
}

pub(crate) struct RowText {
    pub(crate) trigger: TriggerText,
    pub(crate) branches: Vec<BranchText>,
    pub(crate) span: Span,
}

pub(crate) enum TriggerText {
    On { events: Vec<Name>, done: Vec<Name> },
    Else,
    After { delay: Delay, event: Name },
    Always,
}

/// The units of a duration, in microseconds.
pub(crate) const UNITS: [(&str, u64); 6] =
    [("d", 86_400_000_000), ("h", 3_600_000_000), ("min", 60_000_000), ("s", 1_000_000), ("ms", 1_000), ("us", 1)];

/// How long a timer runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delay {
    /// As the policy says.
    Fixed(Duration),
    /// As the program says for this name.
    Named(String),
}

/// A fixed one is in the largest unit that counts it whole.
impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let micros = match self {
            Self::Named(name) => return f.write_str(name),
            Self::Fixed(duration) => duration.as_micros(),
        };
        let (unit, size) =
            UNITS.into_iter().find(|&(_, size)| micros > 0 && micros % u128::from(size) == 0).unwrap_or(("s", 1));
        write!(f, "{}{unit}", micros / u128::from(size))
    }
}

pub(crate) struct BranchText {
    pub(crate) condition: Option<Term>,
    /// `None` is `refuse`.
    pub(crate) then: Option<Move>,
    pub(crate) span: Span,
}

pub(crate) enum EffectText {
    Act(Name),
    Raise(Name),
    Set { variable: Name, value: Term, span: Span },
}

impl StatechartText {
    /// Each with its state.
    pub(crate) fn rows(&self) -> Vec<(usize, &RowText)> {
        let mut rows = Vec::new();
        for (state, node) in self.nodes.iter().enumerate() {
            rows.extend(node.rows.iter().map(|row| (state, row)));
        }
        rows
    }

    /// Each `start`, each history's default, and each branch that does not refuse.
    pub(crate) fn moves(&self) -> impl Iterator<Item = &Move> {
        self.nodes.iter().flat_map(NodeText::moves)
    }

    pub(crate) fn effects(&self) -> Vec<&EffectText> {
        let mut effects = Vec::new();
        for node in &self.nodes {
            effects.extend(&node.entry);
            effects.extend(&node.exit);
            effects.extend(node.moves().flat_map(|then| &then.effects));
        }
        effects
    }
}

impl NodeText {
    fn moves(&self) -> impl Iterator<Item = &Move> {
        let branches = self.rows.iter().flat_map(|row| &row.branches);
        branches.filter_map(|branch| branch.then.as_ref()).chain(&self.start)
    }
}
