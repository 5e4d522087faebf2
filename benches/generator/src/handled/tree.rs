//! A random nested machine that means the same in every library.
//!
//! Every target is an innermost state outside the row's own, since the libraries differ on what else is left.

use fastrand::Rng;

use crate::write::lines;

const EVENTS: usize = 8;

pub(super) struct Row {
    pub event: String,
    pub action: Option<String>,
    pub target: Option<usize>,
}

#[derive(Default)]
pub(super) struct Node {
    pub parent: usize,
    pub children: Vec<usize>,
    pub entry: Option<String>,
    pub exit: Option<String>,
    pub rows: Vec<Row>,
}

/// The first node is the root, which has only children.
pub(super) struct Tree(pub Vec<Node>);

impl Tree {
    /// A state has two to four children, and half have an entry, half an exit. An innermost state has three rows and
    /// any other has one. Half of the rows have an action, and one in five has only that.
    pub fn random(innermost: usize) -> Self {
        let (mut random, mut tree) = (Rng::with_seed(innermost as u64), Self(vec![Node::default()]));
        tree.split(0, innermost, &mut random);
        let leaves: Vec<usize> = (0..tree.0.len()).filter(|&node| tree.0[node].children.is_empty()).collect();
        let action = |random: &mut Rng| format!("a{}", random.usize(..2 * innermost));
        for node in 1..tree.0.len() {
            let outside: Vec<usize> = leaves.iter().copied().filter(|&leaf| !tree.is_within(leaf, node)).collect();
            let mut events: Vec<usize> = (0..EVENTS).collect();
            random.shuffle(&mut events);
            // One row of each innermost state leads to the next, so that a run reaches all.
            let mut next = leaves.iter().position(|&leaf| leaf == node).map(|at| leaves[(at + 1) % innermost]);
            for event in &events[..if next.is_some() { 3 } else { 1 }] {
                let target = next.take().or_else(|| random.choice(&outside).copied().filter(|_| random.u8(..5) > 0));
                let action = (target.is_none() || random.bool()).then(|| action(&mut random));
                tree.0[node].rows.push(Row { event: format!("e{event}"), action, target });
            }
            tree.0[node].entry = random.bool().then(|| action(&mut random));
            tree.0[node].exit = random.bool().then(|| action(&mut random));
        }
        tree
    }

    fn split(&mut self, parent: usize, innermost: usize, random: &mut Rng) {
        let mut shares = vec![1; random.usize(2..=4).min(innermost)];
        for _ in shares.len()..innermost {
            let share = random.usize(..shares.len());
            shares[share] += 1;
        }
        for share in shares {
            let child = self.0.len();
            self.0.push(Node { parent, ..Node::default() });
            self.0[parent].children.push(child);
            if share > 1 {
                self.split(child, share, random);
            }
        }
    }

    fn is_within(&self, node: usize, outer: usize) -> bool {
        node == outer || node != 0 && self.is_within(self.0[node].parent, outer)
    }

    pub fn policy(&self) -> String {
        format!("statechart {{\n{}}}", self.inside(0))
    }

    fn inside(&self, node: usize) -> String {
        let Node { children, entry, exit, rows, .. } = &self.0[node];
        let rows = lines(rows, |Row { event, action, target }| {
            let action = action.as_ref().map_or(String::new(), |action| format!(" act({action})"));
            format!("on {event}{action}{}", target.map_or(String::new(), |target| format!(" goto s{target}")))
        });
        lines(entry, |action| format!("entry act({action})"))
            + &lines(exit, |action| format!("exit act({action})"))
            + &rows
            + &lines(children, |&child| format!("state s{child} {{\n{}}}", self.inside(child)))
    }
}
