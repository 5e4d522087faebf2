//! The tree of a statechart's states, with numbers for names.

use std::sync::Arc;

use crate::model::condition::{Condition, Value, Variable};
use crate::model::{ActionId, EventId};
use crate::syntax::name::Span;
use crate::syntax::statechart::{Delay, NodeKind};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Hierarchy {
    pub(crate) ordered: bool,
    /// By name.
    pub(crate) variables: Vec<Variable>,
    /// In the order of the text, so that a node and all inside it are a range. The first is the root.
    pub(crate) nodes: Vec<Node>,
    /// The nodes but the root, by name.
    pub(crate) by_name: Vec<usize>,
    /// The raised events that the program cannot send, by name.
    pub(crate) internal: Vec<String>,
    pub(crate) timers: Vec<Timer>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) kind: NodeKind,
    pub(crate) parent: usize,
    /// The first node after this one that is not inside it.
    pub(crate) end: usize,
    /// Without the histories.
    pub(crate) children: Vec<usize>,
    pub(crate) histories: Vec<usize>,
    /// Where a state with children starts, and where a history leads while it has no value.
    pub(crate) start: Move,
    pub(crate) entry: Vec<Effect>,
    pub(crate) exit: Vec<Effect>,
    pub(crate) rows: Vec<Row>,
    pub(crate) timers: Vec<usize>,
}

/// One `after`.
#[derive(Debug, PartialEq, Eq)]
pub struct Timer {
    /// What it sends when it fires.
    pub event: EventId,
    /// How long it runs.
    pub delay: Delay,
    pub(crate) state: usize,
    pub(crate) span: Span,
}

/// Anything that a row can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Signal {
    Event(EventId),
    Internal(usize),
    Done(usize),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) trigger: Trigger,
    pub(crate) branches: Vec<Branch>,
    pub(crate) span: Span,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Trigger {
    /// Sorted, and each once.
    On(Vec<Signal>),
    Else,
    After(usize),
    Always,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Branch {
    /// Counts through the whole statechart.
    pub(crate) number: usize,
    pub(crate) condition: Option<Condition>,
    /// `None` is `refuse`.
    pub(crate) then: Option<Move>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) effects: Vec<Effect>,
    /// Sorted, and each once.
    pub(crate) targets: Vec<usize>,
    pub(crate) within: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Act(ActionId),
    Raise(Signal),
    Set(Arc<Assignment>, Span),
    SetFlag(usize, Condition, Span),
}

/// A variable takes a value.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Assignment {
    /// The variable's index.
    pub variable: usize,
    /// A boolean gets the number 0 or 1.
    pub value: Value,
}

impl Node {
    pub(crate) fn is_history(&self) -> bool {
        matches!(self.kind, NodeKind::History { .. })
    }

    /// Whether it is in exactly one of its children.
    pub(crate) fn is_compound(&self) -> bool {
        matches!(self.kind, NodeKind::State) && !self.children.is_empty()
    }
}

impl Hierarchy {
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.binary_search_by(|&node| self.nodes[node].name.as_str().cmp(name)).ok().map(|at| self.by_name[at])
    }

    /// Whether `node` is strictly inside `outer`.
    pub(crate) fn is_inside(&self, node: usize, outer: usize) -> bool {
        outer < node && node < self.nodes[outer].end
    }

    /// The states around `node`, from its parent to the root.
    pub(crate) fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node != 0).then(|| self.nodes[node].parent)).skip(1)
    }

    /// The state that a move stays inside: all that is active in it is left, and it is not.
    pub(crate) fn domain(&self, source: usize, within: bool, targets: &[usize]) -> usize {
        let holds_all = |&state: &usize| {
            self.nodes[state].is_compound() && targets.iter().all(|&target| self.is_inside(target, state))
        };
        if within && holds_all(&source) { source } else { self.ancestors(source).find(holds_all).unwrap_or(0) }
    }
}
