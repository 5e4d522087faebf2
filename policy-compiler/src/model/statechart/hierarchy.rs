//! The tree of a statechart's states, with numbers for names.

use std::sync::Arc;
use std::time::Duration;

use crate::model::condition::{Condition, Value, Variable};
use crate::model::{ActionId, EventId};
use crate::syntax::name::Span;
use crate::syntax::statechart::{Delay, Leeway, NodeKind};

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
    /// Each `call` in the text. One action may have several.
    pub(crate) calls: Vec<Call>,
    /// The names in `refuse(..)`, sorted.
    pub(crate) reasons: Vec<String>,
    /// How many branches all rows have, those of calls included.
    pub(crate) branch_count: usize,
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
    /// By event, and each once.
    pub(crate) defers: Vec<Deferral>,
}

/// One event of a `defer` line.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Deferral {
    pub(crate) event: EventId,
    /// The event that offers it again.
    pub(crate) offer: EventId,
    pub(crate) capacity: usize,
    pub(crate) span: Span,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Call {
    pub(crate) action: ActionId,
    pub(crate) state: usize,
    /// Each is `on` some outcomes, and together they have each once. They are in the order of their first.
    pub(crate) rows: Vec<Row>,
    pub(crate) span: Span,
}

/// One `after` or `every`.
#[derive(Debug, PartialEq, Eq)]
pub struct Timer {
    /// What it sends when it fires.
    pub event: EventId,
    /// How long it runs.
    pub delay: Delay,
    /// What proofs assume of it.
    pub leeway: Leeway,
    /// Whether it goes on running when it fires.
    pub repeats: bool,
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
    Timer(usize),
    Always,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Branch {
    /// Counts through the whole statechart.
    pub(crate) number: usize,
    pub(crate) condition: Option<Condition>,
    /// `None` is `refuse`.
    pub(crate) then: Option<Move>,
    /// The index of the reason for that.
    pub(crate) reason: Option<usize>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) effects: Vec<Effect>,
    /// Sorted, and each once.
    pub(crate) targets: Vec<usize>,
    pub(crate) within: bool,
    /// The index of the call that it ends in.
    pub(crate) call: Option<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Act(ActionId),
    Raise(Signal),
    Set(Arc<Assignment>, Span),
    SetFlag(usize, Condition, Span),
    /// The first arm whose condition holds is carried out.
    If(Vec<Arm>),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Arm {
    /// `None` is `else`.
    pub(crate) condition: Option<(Condition, Span)>,
    pub(crate) effects: Vec<Effect>,
}

/// A variable takes a value.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Assignment {
    /// The variable's index.
    pub variable: usize,
    /// A boolean gets the number 0 or 1.
    pub value: Value,
}

impl Timer {
    /// The least time that it runs for, and the most if there is one.
    pub(crate) fn lengths(&self) -> (Duration, Option<Duration>) {
        match (&self.delay, &self.leeway.range) {
            (Delay::Fixed(length), _) => (*length, Some(*length)),
            (Delay::Named(_), Some(range)) => (*range.start(), Some(*range.end())),
            (Delay::Named(_), None) => (Duration::ZERO, None),
        }
    }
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

    /// The calls that the branches of `row` end in, each before those of its own rows.
    pub(crate) fn calls_in(&self, row: &Row) -> Vec<usize> {
        let mut calls = Vec::new();
        for call in row.branches.iter().filter_map(|branch| branch.then.as_ref()?.call) {
            calls.push(call);
            calls.extend(self.calls[call].rows.iter().flat_map(|row| self.calls_in(row)));
        }
        calls
    }

    /// Every row with its state, those of calls included.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (usize, &Row)> {
        let own = self.nodes.iter().enumerate().map(|(state, node)| (state, &node.rows));
        let of_calls = self.calls.iter().map(|call| (call.state, &call.rows));
        own.chain(of_calls).flat_map(|(state, rows)| rows.iter().map(move |row| (state, row)))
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
