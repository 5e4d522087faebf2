//! What guards answer in a step. A list of answers stands for all the ways to answer the others.

use crate::settings::{Budget, Budgeted};

/// Twice a guard's index, and one more if it holds. It is a plain number, so that lists intern.
pub(crate) type Answer = usize;

pub(crate) fn answer(guard: usize, holds: bool) -> Answer {
    2 * guard + usize::from(holds)
}

pub(crate) fn guard_of(answer: Answer) -> usize {
    answer / 2
}

pub(crate) fn holds(answer: Answer) -> bool {
    answer % 2 == 1
}

pub(crate) fn opposite(answer: Answer) -> Answer {
    answer ^ 1
}

pub(crate) fn answer_to(guard: usize, answers: &[Answer]) -> Option<bool> {
    answers.iter().find(|&&answer| guard_of(answer) == guard).map(|&answer| holds(answer))
}

fn agree(one: &[Answer], other: &[Answer]) -> bool {
    one.iter().all(|&answer| !other.contains(&opposite(answer)))
}

/// Both lists in one, unless they contradict each other.
pub(crate) fn joined(one: &[Answer], other: &[Answer]) -> Option<Vec<Answer>> {
    agree(one, other).then(|| one.iter().chain(other.iter().filter(|answer| !one.contains(answer))).copied().collect())
}

/// `answers` with `next` added, and with its opposite.
pub(crate) fn both_ways(answers: &[Answer], next: Answer) -> [Vec<Answer>; 2] {
    [[answers, &[next]].concat(), [answers, &[opposite(next)]].concat()]
}

/// The ways to go on from `given` that fit none of `taken`.
pub(crate) fn gaps(given: &[Answer], taken: &[&[Answer]], budget: &mut Budget) -> Budgeted<Vec<Vec<Answer>>> {
    let mut gaps = Vec::new();
    let mut pending = vec![given.to_vec()];
    while let Some(answers) = pending.pop() {
        budget.spend(Budget::LOOKUP + taken.len() * (4 + 2 * answers.len()))?;
        match taken.iter().find(|taken| agree(&answers, taken)) {
            None => gaps.push(answers),
            Some(taken) => {
                if let Some(&open) = taken.iter().find(|answer| !answers.contains(answer)) {
                    pending.extend(both_ways(&answers, open));
                }
            }
        }
    }
    Ok(gaps)
}
