//! Which of a statechart's written branches some steps take.

use std::collections::BTreeSet;

use policy_compiler::folded::Statechart;
use policy_compiler::outline::LineKind;
use policy_compiler::{Chart, Start, Visit};

/// A branch as it was written.
#[derive(Debug)]
pub struct Transition<'a> {
    /// `None` is outside every state.
    pub state: Option<&'a str>,
    /// Such as `a, b`, `after 5s` or `always`.
    pub trigger: String,
    /// Such as `x < 3`, `else` or `else if x < 3`, or empty.
    pub condition: String,
    /// The states that it goes to.
    pub targets: Vec<&'a str>,
}

/// The branches of a statechart that handle something, each with whether one of `starts` or of `visits` takes it.
#[must_use]
pub fn coverage<'a>(
    chart: &Chart,
    statechart: &'a Statechart,
    starts: &[Start],
    visits: &[Visit],
) -> Vec<(Transition<'a>, bool)> {
    let nodes = statechart.outline(chart).nodes;
    let taken: BTreeSet<usize> = statechart.taken_branches(chart, starts, visits).into_iter().flatten().collect();
    let mut all = Vec::new();
    for (number, node) in nodes.iter().enumerate() {
        for line in &node.lines {
            let LineKind::Branch(branch) = line.kind else { continue };
            let transition = Transition {
                state: (number > 0).then_some(node.name),
                trigger: line.trigger.clone(),
                condition: line.condition.clone(),
                targets: line.targets.iter().map(|&target| nodes[target].name).collect(),
            };
            all.push((transition, taken.contains(&branch)));
        }
    }
    all
}
