//! When a history's value can still be used. Keeping it any longer would multiply the combinations.
//!
//! Snapshots count combinations, so this rule is part of the format: see `docs/formats.md`.

use super::plan::Plan;
use crate::model::statechart::hierarchy::Hierarchy;
use crate::search::bits::Bits;
use crate::settings::{Budget, Budgeted};

pub(super) struct Memory {
    pub(super) history: usize,
    /// Whether a row can consult it without leaving its state first.
    pub(super) is_used_inside: bool,
    /// While its state is not active, it keeps its value only if one of these is.
    pub(super) wanted_by: Bits,
}

/// A branch with targets, planned as if no history had a value.
struct Way {
    source: usize,
    within: bool,
    names_a_history: bool,
    plan: Plan,
}

pub(super) fn memories(hierarchy: &Hierarchy, budget: &mut Budget) -> Budgeted<Vec<Memory>> {
    let histories: Vec<usize> = (0..hierarchy.nodes.len()).filter(|&node| hierarchy.nodes[node].is_history()).collect();
    if histories.is_empty() {
        return Ok(Vec::new());
    }
    let mut ways = Vec::new();
    // For each state, the ways that may enter it.
    let mut entering: Vec<Vec<usize>> = vec![Vec::new(); hierarchy.nodes.len()];
    for (source, row) in hierarchy.rows() {
        let moves = row.branches.iter().filter_map(|branch| branch.then.as_ref());
        for then in moves.filter(|then| !then.targets.is_empty()) {
            let plan =
                Plan::new(hierarchy, hierarchy.domain(source, then.within, &then.targets), &then.targets, &|_| {
                    Vec::new()
                });
            budget.spend(plan.cost(hierarchy))?;
            let mut entered = plan.states.clone();
            for &history in &plan.histories {
                let owner = hierarchy.nodes[history].parent;
                entered.extend(owner..hierarchy.nodes[owner].end);
            }
            budget.spend(8 * entered.len())?;
            for &state in &entered {
                entering[state].push(ways.len());
            }
            let names_a_history = then.targets.iter().any(|&target| hierarchy.nodes[target].is_history());
            ways.push(Way { source, within: then.within, names_a_history, plan });
        }
    }
    histories.iter().map(|&history| memory(hierarchy, history, &ways, &entering, budget)).collect()
}

fn memory(
    hierarchy: &Hierarchy,
    history: usize,
    ways: &[Way],
    entering: &[Vec<usize>],
    budget: &mut Budget,
) -> Budgeted<Memory> {
    budget.spend(10 * (ways.len() + hierarchy.nodes.len()))?;
    let owner = hierarchy.nodes[history].parent;
    let consulting = || ways.iter().filter(|way| way.plan.histories.contains(&history));
    let is_used_inside = consulting().any(|way| {
        way.names_a_history && (hierarchy.is_inside(way.source, owner) || (way.source == owner && way.within))
    });
    let starting =
        hierarchy.ancestors(history).filter(|&state| hierarchy.nodes[state].start.targets.contains(&history));
    let mut pending: Vec<usize> = consulting().map(|way| way.source).collect();
    pending.extend(starting);
    let mut wanted_by = Bits::new(hierarchy.nodes.len());
    while let Some(state) = pending.pop() {
        if wanted_by.has(state) {
            continue;
        }
        wanted_by.insert(state);
        budget.spend(Budget::LOOKUP * entering[state].len())?;
        for Way { source, plan, .. } in entering[state].iter().map(|&way| &ways[way]) {
            // Once its state is entered afresh, the value is replaced before anything can consult it.
            if is_used_inside || !plan.histories.is_empty() || plan.states.binary_search(&owner).is_err() {
                pending.push(*source);
            }
        }
    }
    Ok(Memory { history, is_used_inside, wanted_by })
}
