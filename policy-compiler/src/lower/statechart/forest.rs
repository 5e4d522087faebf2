//! Decision trees, grown from the paths that steps really take.
//!
//! A step is decided by the outcomes of its tests and guards alone. So the paths of all reachable
//! combinations of one configuration fit together as a tree, which is right for each of them.

use super::journal::{Entry, Journal};
use crate::model::answers::{Answer, answer, answer_to, opposite};
use crate::model::condition::Variable;
use crate::model::statechart::folded::{Node, Op, Tree};
use crate::search::interner::Interner;

/// A part of a tree that no path has reached.
pub(super) const UNKNOWN: Tree = Tree::Node(usize::MAX);

/// In place of a cell, for the tree of the start.
pub(super) const START: usize = usize::MAX;

pub(super) struct Forest {
    pub(super) nodes: Vec<Node>,
    /// A row of events for each configuration.
    pub(super) trees: Vec<Tree>,
    /// It stays unknown unless parameters or guards decide how the statechart starts.
    pub(super) start: Tree,
}

/// Follows one path of a tree.
pub(super) struct Walk<'a> {
    pub(super) variables: &'a [Variable],
    /// Before the step, and then after it.
    pub(super) values: Vec<i64>,
    /// Those that it is given, and then those that it takes to be no.
    pub(super) answers: Vec<Answer>,
    /// The work that it has done.
    pub(super) cost: usize,
}

impl Walk<'_> {
    /// The leaf, or `None` for a path that is new or leaves a variable's range.
    pub(super) fn follow(&mut self, mut tree: Tree, nodes: &[Node], journal: &Journal) -> Option<Tree> {
        while let Tree::Node(number) = tree {
            if number >= nodes.len() {
                return None;
            }
            let node = &nodes[number];
            self.cost += journal.costs[node.op];
            let outcome = match &journal.ops[node.op] {
                Op::Test(test) => test.given(&self.values),
                Op::Ask(guard) => answer_to(*guard, &self.answers).unwrap_or_else(|| {
                    self.answers.push(answer(*guard, false));
                    false
                }),
                Op::Set(assignment) => {
                    let value = assignment.value.given(&self.values);
                    if !self.variables[assignment.variable].admits(value) {
                        return None;
                    }
                    self.values[assignment.variable] = value;
                    false
                }
            };
            tree = node.next[usize::from(outcome)];
        }
        Some(tree)
    }

    /// Queues the other answer to each guard from the one at `given` on, so that no comes before yes.
    pub(super) fn queue_others(&mut self, given: usize, pending: &mut Vec<Vec<Answer>>) {
        for at in given..self.answers.len() {
            self.cost += 20 + at;
            pending.push([&self.answers[..at], &[opposite(self.answers[at])]].concat());
        }
    }
}

impl Forest {
    pub(super) fn new() -> Self {
        Self { nodes: Vec::new(), trees: Vec::new(), start: UNKNOWN }
    }

    pub(super) fn insert(&mut self, cell: usize, path: &[Entry], with_checks: bool, leaf: Tree) {
        let mut last: Option<(usize, usize)> = None;
        for entry in path.iter().filter(|entry| with_checks || !entry.is_check) {
            let fresh = self.nodes.len();
            let number = match self.slot(cell, last) {
                slot @ &mut UNKNOWN => {
                    *slot = Tree::Node(fresh);
                    self.nodes.push(Node { op: entry.op, next: [UNKNOWN; 2] });
                    fresh
                }
                &mut Tree::Node(number) => number,
                _ => return,
            };
            last = Some((number, usize::from(entry.outcome)));
        }
        *self.slot(cell, last) = leaf;
    }

    fn slot(&mut self, cell: usize, last: Option<(usize, usize)>) -> &mut Tree {
        match last {
            Some((node, way)) => &mut self.nodes[node].next[way],
            None if cell == START => &mut self.start,
            None => &mut self.trees[cell],
        }
    }

    /// Without the tests and guards that decide nothing, with equal parts shared, and with each
    /// configuration at its place in `order`.
    pub(super) fn reduced(&self, ops: &[Op], order: &[usize], places: &[usize]) -> Self {
        let mut reduced = Self::new();
        let mut known = Interner::new();
        let mut replacements = vec![UNKNOWN; self.nodes.len()];
        let replace = |tree: Tree, replacements: &[Tree]| match tree {
            Tree::Go { next, list } => Tree::Go { next: places[next], list },
            Tree::Node(node) if node < replacements.len() => replacements[node],
            other => other,
        };
        let key = |tree: Tree| match tree {
            Tree::Refuse(reason) => [usize::MAX, reason.map_or(0, |reason| reason + 1)],
            Tree::Go { next, list } => [next, list],
            Tree::Node(node) => [usize::MAX - 1, node],
        };
        // A node comes before those that follow it.
        for (number, &Node { op, next }) in self.nodes.iter().enumerate().rev() {
            let [no, yes] = next.map(|tree| replace(tree, &replacements));
            replacements[number] = match ops[op] {
                Op::Test(_) | Op::Ask(_) if yes == UNKNOWN || yes == no => no,
                Op::Test(_) | Op::Ask(_) if no == UNKNOWN => yes,
                _ => {
                    let [a, b] = key(no);
                    let [c, d] = key(yes);
                    let shared = known.intern(&[op, a, b, c, d]);
                    if shared == reduced.nodes.len() {
                        reduced.nodes.push(Node { op, next: [no, if yes == UNKNOWN { no } else { yes }] });
                    }
                    Tree::Node(shared)
                }
            };
        }
        let events = self.trees.len() / order.len();
        for &configuration in order {
            for &tree in &self.trees[configuration * events..][..events] {
                reduced.trees.push(replace(tree, &replacements));
            }
        }
        reduced.start = replace(self.start, &replacements);
        reduced
    }
}
