//! Which of the states' values can share their bytes.

use super::usage::{Making, Usage};

/// A greedy colouring of the owners. Those of one slot never have a value together between steps, and no step makes
/// the values of two. So a step displaces at most one value from each slot that it can still need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slots {
    /// The owners of each slot, in order.
    pub owners: Vec<Vec<usize>>,
    /// For each owner, whether a task can take its value after another has been put in its slot.
    pub is_kept: Vec<bool>,
}

impl Slots {
    /// `takes` says whether a task takes an owner's value. `interrupts` says whether a step can stop at a task, and
    /// then make its remaining values at once.
    #[must_use]
    pub fn of(usage: &Usage, takes: impl Fn(usize, usize) -> bool, interrupts: impl Fn(usize) -> bool) -> Self {
        let owners = colour(&conflicts(usage));
        let mut is_kept = vec![false; usage.makers.len()];
        for Making { before, tasks, .. } in &usage.makings {
            let first_stop = tasks.iter().position(|&task| interrupts(task)).unwrap_or(tasks.len());
            let mut existing = *before;
            for (at, &task) in tasks.iter().enumerate() {
                let Some(made) = usage.made_by(task) else { continue };
                let overtaken = tasks[first_stop.min(at)..at].iter().filter(|&&task| task < usage.actions.len());
                let slot = owners.iter().filter(|slot| slot.contains(&made)).flatten();
                for &old in slot.filter(|&&old| has(existing, old)) {
                    // Once a state is entered again, later tasks get its new value.
                    let later = tasks[at + 1..].iter().filter(|_| old != made);
                    is_kept[old] |= overtaken.clone().chain(later).any(|&task| takes(task, old));
                }
                existing |= 1 << made;
            }
        }
        Self { owners, is_kept }
    }
}

fn has(set: u128, owner: usize) -> bool {
    set >> owner & 1 == 1
}

/// For each owner, a bit for each that cannot share its slot.
fn conflicts(usage: &Usage) -> Vec<u128> {
    let mut conflicts = vec![0; usage.makers.len()];
    let mut separate = |some: u128, others: u128| {
        for (owner, conflicts) in conflicts.iter_mut().enumerate() {
            if has(some, owner) {
                *conflicts |= others;
            }
            if has(others, owner) {
                *conflicts |= some;
            }
        }
    };
    for &values in &usage.at_rest {
        separate(values, values);
    }
    for Making { before, after, tasks } in &usage.makings {
        let mut made = 0;
        for owner in tasks.iter().filter_map(|&task| usage.made_by(task)) {
            if has(made, owner) {
                // Otherwise its first value and one from before the step could both be displaced.
                separate(1 << owner, *before);
            }
            made |= 1 << owner;
        }
        // A state that the step only passes through must not displace the value of one that stays.
        separate(made, made | after);
    }
    conflicts
}

fn colour(conflicts: &[u128]) -> Vec<Vec<usize>> {
    let mut slots: Vec<Vec<usize>> = Vec::new();
    for (owner, &conflicts) in conflicts.iter().enumerate() {
        match slots.iter_mut().find(|slot| !slot.iter().any(|&other| has(conflicts, other))) {
            Some(slot) => slot.push(owner),
            None => slots.push(vec![owner]),
        }
    }
    slots
}
