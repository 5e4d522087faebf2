//! Which states a move enters, as in `computeEntrySet` of SCXML's Appendix D.

use crate::model::statechart::hierarchy::Hierarchy;
use crate::search::bits::Bits;
use crate::syntax::statechart::NodeKind;

/// The states that a history remembers. None means that it has no value.
pub(super) type Recall<'a> = &'a dyn Fn(usize) -> Vec<usize>;

pub(super) struct Plan {
    pub(super) domain: usize,
    /// The states to enter, in the order of the text.
    pub(super) states: Vec<usize>,
    /// The states that start by default, and the histories that had no value: their `start` has its effects.
    pub(super) defaults: Vec<usize>,
    /// The histories that were consulted.
    pub(super) histories: Vec<usize>,
}

/// The targets, with each history replaced by where it leads.
pub(super) fn effective(hierarchy: &Hierarchy, targets: &[usize], recall: Recall<'_>) -> Vec<usize> {
    let mut found = Vec::new();
    for &target in targets {
        if hierarchy.nodes[target].is_history() {
            let remembered = recall(target);
            found.extend(if remembered.is_empty() {
                effective(hierarchy, &hierarchy.nodes[target].start.targets, recall)
            } else {
                remembered
            });
        } else {
            found.push(target);
        }
    }
    found
}

impl Plan {
    pub(super) fn new(hierarchy: &Hierarchy, domain: usize, targets: &[usize], recall: Recall<'_>) -> Self {
        let plan = Self { domain, states: Vec::new(), defaults: Vec::new(), histories: Vec::new() };
        let mut planner = Planner { hierarchy, recall, entering: Bits::new(hierarchy.nodes.len()), plan };
        for &target in targets {
            planner.enter(target);
        }
        for target in effective(hierarchy, targets, recall) {
            planner.enter_around(target, domain);
        }
        planner.entering.list(0, hierarchy.nodes.len(), &mut planner.plan.states);
        planner.plan
    }

    /// What making it costs the work budget.
    pub(super) fn cost(&self, hierarchy: &Hierarchy) -> usize {
        200 + 60 * self.states.len() + hierarchy.nodes.len() / 16
    }
}

struct Planner<'a> {
    hierarchy: &'a Hierarchy,
    recall: Recall<'a>,
    entering: Bits,
    plan: Plan,
}

impl Planner<'_> {
    fn enter(&mut self, state: usize) {
        let node = &self.hierarchy.nodes[state];
        if node.is_history() {
            self.plan.histories.push(state);
            let remembered = (self.recall)(state);
            if remembered.is_empty() {
                self.plan.defaults.push(state);
            }
            self.enter_all(if remembered.is_empty() { &node.start.targets } else { &remembered }, node.parent);
        } else {
            self.entering.insert(state);
            if !node.start.effects.is_empty() {
                self.plan.defaults.push(state);
            }
            self.enter_all(&node.start.targets, state);
            self.fill_regions(state);
        }
    }

    fn enter_all(&mut self, states: &[usize], inside: usize) {
        for &state in states {
            self.enter(state);
        }
        for &state in states {
            self.enter_around(state, inside);
        }
    }

    /// Enters the states between these two. Appendix D goes on past the domain for a history, and
    /// would enter states that were never left.
    fn enter_around(&mut self, state: usize, inside: usize) {
        let mut around = self.hierarchy.nodes[state].parent;
        while around > inside.max(self.plan.domain) {
            if !self.entering.has(around) {
                self.entering.insert(around);
                self.fill_regions(around);
            }
            around = self.hierarchy.nodes[around].parent;
        }
    }

    fn fill_regions(&mut self, state: usize) {
        let node = &self.hierarchy.nodes[state];
        if node.kind == NodeKind::Parallel {
            for &region in &node.children {
                if self.entering.next(region, self.hierarchy.nodes[region].end).is_none() {
                    self.enter(region);
                }
            }
        }
    }
}
