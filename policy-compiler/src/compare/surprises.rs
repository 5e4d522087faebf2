//! Finds inferred states that are provably right, and still not what their author would expect.

use std::collections::{BTreeMap, BTreeSet};

use super::diff::{differences, shortest};
use super::doubt::{Cause, Doubt};
use super::translation::Translation;
use crate::automata::minimize::classes;
use crate::diagnostic::text::quoted;
use crate::model::{Chart, StateId};
use crate::settings::{Budget, Budgeted};

/// How many merged states get a run that shows what is lost.
const MOST_RUNS: usize = 10;

/// `inferred` has old states with their counterparts, and none that the author mapped.
///
/// New states that behave alike are one counterpart, as they are for inference.
pub(crate) fn surprises(
    [old, new]: [&Chart; 2],
    translation: &Translation,
    inferred: &[(StateId, StateId)],
) -> Budgeted<Vec<(StateId, Doubt)>> {
    let budget = &mut Budget::for_comparing();
    let new_class = classes(new, budget)?;
    let keyed: Vec<_> = inferred.iter().map(|&(state, target)| (state, new_class[target.index()])).collect();
    let are_named = old.has_authored_states() && new.has_authored_states();
    let old_starts: BTreeSet<StateId> = old.starts().iter().map(|start| start.target).collect();
    let new_starts: BTreeSet<usize> = new.starts().iter().map(|start| new_class[start.target.index()]).collect();
    let mut found = BTreeMap::new();
    for (&(state, target), other) in inferred.iter().zip(merged_with(old, &keyed, budget)?) {
        if are_named && old.state_name(state) == new.state_name(target) {
            continue;
        }
        // Nothing is lost where a machine is as good as new, or goes on as it would have.
        let is_new = old_starts.contains(&state) && new_starts.contains(&new_class[target.index()]);
        let other = other.filter(|_| !is_new && !goes_on_alike([old, new], translation, [state, target], budget));
        let is_left =
            |name: &&str| are_named && new.find_written(name).is_some_and(|written| !new.is_in(target, written));
        let target = quoted(new.state_name(target));
        let doubt = match (other, old.active(state).into_iter().find(is_left)) {
            (Some(other), _) => merged(old, [state, other], target, found.len(), budget),
            (None, Some(namesake)) => Doubt(Cause::MissedNamesake([quoted(namesake), target])),
            (None, None) => continue,
        };
        found.entry(state).or_insert(doubt);
    }
    Ok(found.into_iter().collect())
}

/// The same where the counterparts are a system's. Each is given as the classes of its rules' states.
pub(super) fn surprises_in_system(old: &Chart, inferred: &[(StateId, Vec<usize>)]) -> Budgeted<Vec<(StateId, Doubt)>> {
    let budget = &mut Budget::for_comparing();
    let mut found = Vec::new();
    for (&(state, _), other) in inferred.iter().zip(merged_with(old, inferred, budget)?) {
        if let Some(other) = other.filter(|_| state != old.start) {
            found.push((state, merged(old, [state, other], "the same place".to_owned(), found.len(), budget)));
        }
    }
    Ok(found)
}

/// For each old state, one with the same counterpart that behaved differently.
fn merged_with<Counterpart: Ord>(
    old: &Chart,
    inferred: &[(StateId, Counterpart)],
    budget: &mut Budget,
) -> Budgeted<Vec<Option<StateId>>> {
    let mut groups: BTreeMap<&Counterpart, Vec<StateId>> = BTreeMap::new();
    for (state, counterpart) in inferred {
        groups.entry(counterpart).or_default().push(*state);
    }
    if groups.len() == inferred.len() {
        return Ok(vec![None; inferred.len()]);
    }
    let class = classes(old, budget)?;
    let differ = |one: StateId, other: StateId| class[one.index()] != class[other.index()];
    // Whatever differs from some state of a group differs from one of these two.
    let unlike = |group: &[StateId]| Some([group[0], *group.iter().find(|&&it| differ(it, group[0]))?]);
    let unlike: BTreeMap<_, _> = groups.iter().map(|(&counterpart, group)| (counterpart, unlike(group))).collect();
    let other = |(state, counterpart): &(StateId, Counterpart)| {
        unlike[counterpart].map(|[first, second]| if differ(*state, first) { first } else { second })
    };
    Ok(inferred.iter().map(other).collect())
}

/// No, if the budget does not suffice to tell.
fn goes_on_alike([old, new]: [&Chart; 2], translation: &Translation, from: [StateId; 2], budget: &mut Budget) -> bool {
    let lists = |chart: &Chart| chart.events.len() + chart.outputs.len() + chart.answers.len();
    old.is_accepting(from[0]) == new.is_accepting(from[1])
        && budget.spend(Budget::LOOKUP * (lists(old) + lists(new))).is_ok()
        && differences(old, new, translation, Some(from), budget).is_ok_and(|all| all.is_empty())
}

/// `earlier` counts the doubts so far.
fn merged(old: &Chart, states: [StateId; 2], target: String, earlier: usize, budget: &mut Budget) -> Doubt {
    // The run only illustrates the doubt, which stands without it.
    let all = (earlier < MOST_RUNS).then(|| differences(old, old, &Translation::default(), Some(states), budget));
    let run = all.and_then(Result::ok).and_then(|all| shortest(&all).map(|it| it.trace.clone()));
    Doubt(Cause::Merged { other: quoted(old.state_name(states[1])), target, run })
}
