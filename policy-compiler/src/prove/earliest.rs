//! Solves a system of difference constraints by Bellman-Ford, with each variable as early as it can be.

use std::time::Duration;

use super::zone::{Constraint, is_strict, micros_of};
use crate::settings::{Budget, Budgeted};

/// In nanoseconds after the first variable. A strict bound is kept by the largest power of ten that works, so that
/// times are round.
pub(super) fn earliest(
    variables: usize,
    constraints: &[Constraint],
    budget: &mut Budget,
) -> Budgeted<Option<Vec<i128>>> {
    let Some(finest) = with_margin(variables, constraints, 1, budget)? else { return Ok(None) };
    let divides = |unit: &i128| constraints.iter().all(|it| 1000 * micros_of(it.bound) % unit == 0);
    for margin in (1..=9).rev().map(|digits| 10_i128.pow(digits)).filter(divides).take(4) {
        if let Some(values) = with_margin(variables, constraints, margin, budget)? {
            return Ok(Some(values));
        }
    }
    Ok(Some(finest))
}

fn with_margin(
    variables: usize,
    constraints: &[Constraint],
    margin: i128,
    budget: &mut Budget,
) -> Budgeted<Option<Vec<i128>>> {
    let mut values = vec![0; variables];
    // How many constraints each value has come through. One more than there are variables closes a cycle.
    let mut depths = vec![0; variables];
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        budget.spend(8 * constraints.len())?;
        for &Constraint { later, earlier, bound } in constraints.iter().chain(constraints.iter().rev()) {
            let least = values[later] - 1000 * micros_of(bound) + if is_strict(bound) { margin } else { 0 };
            if values[earlier] < least {
                (values[earlier], depths[earlier], has_changed) = (least, depths[later] + 1, true);
                if earlier == 0 || depths[earlier] > variables {
                    return Ok(None);
                }
            }
        }
    }
    Ok(Some(values))
}

/// One of those values.
pub(super) fn duration(nanos: i128) -> Duration {
    let seconds = u64::try_from(nanos / 1_000_000_000).unwrap_or(u64::MAX);
    Duration::new(seconds, u32::try_from(nanos % 1_000_000_000).unwrap_or(0))
}
