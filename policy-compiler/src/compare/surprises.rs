//! Finds inferred states that are provably right, and still not what their author would expect.

use super::diff::{Difference, differences, shortest};
use super::doubt::{Cause, Doubt};
use super::translation::Translation;
use crate::automata::minimize::classes;
use crate::chart::{Chart, StateId};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::text::quoted;
use crate::gather::{Gather, both};
use crate::settings::Budget;

/// How many merged states get a run that shows what is lost.
const MOST_RUNS: usize = 10;

/// `inferred` has each old state's counterpart, unless it has none or the author gave it one.
///
/// New states that behave alike are one counterpart, as they are for inference.
pub(crate) fn surprises(
    old: &Chart,
    new: &Chart,
    inferred: &[Option<StateId>],
) -> Result<Vec<(StateId, Doubt)>, Diagnostic> {
    let budget = &mut Budget::for_comparing();
    let mapped = || old.states().zip(inferred).filter_map(|(state, target)| Some((state, (*target)?)));
    let new_class = classes(new, budget)?;
    let mut groups: Vec<Vec<StateId>> = vec![Vec::new(); new.states.len()];
    for (state, target) in mapped() {
        groups[new_class[target.index()]].push(state);
    }
    let old_class =
        if groups.iter().any(|group| group.len() > 1) { classes(old, budget)? } else { vec![0; old.states.len()] };
    let differ = |one: StateId, other: StateId| old_class[one.index()] != old_class[other.index()];
    // Whatever differs from some state of a group differs from one of these two.
    let unlike = |group: &Vec<StateId>| Some([*group.first()?, *group.iter().find(|&&it| differ(it, group[0]))?]);
    let unlike: Vec<Option<[StateId; 2]>> = groups.iter().map(unlike).gather();

    let mut found = Vec::new();
    for (state, target) in mapped() {
        let are_named = old.authored && new.authored;
        let is_left =
            |name: &&str| are_named && new.find_written(name).is_some_and(|written| !new.is_in(target, written));
        let namesake = old.active(state).into_iter().find(is_left);
        let other =
            unlike[new_class[target.index()]].map(|[first, second]| if differ(state, first) { first } else { second });
        let cause = match (namesake, other) {
            _ if are_named && old.state_name(state) == new.state_name(target) => continue,
            (_, Some(other)) => {
                let mut run = None;
                if found.len() < MOST_RUNS {
                    // The run only illustrates the warning, which stands without it.
                    let all = differences(old, old, &Translation::default(), Some([state, other]), budget)
                        .unwrap_or_default();
                    run = shortest(&all).map(Difference::run);
                }
                Cause::Merged { other: quoted(old.state_name(other)), target: quoted(new.state_name(target)), run }
            }
            (Some(namesake), None) => Cause::Estranged(both([namesake, new.state_name(target)], quoted)),
            (None, None) => continue,
        };
        found.push((state, Doubt(cause)));
    }
    Ok(found)
}
