//! Each history ends where the new system would, and only a real doubt is left to the author.

use std::collections::BTreeMap;

use fastrand::Rng;
use policy_compiler::system::{Origin, SystemMapping, system_migration};
use policy_compiler::{Chart, Overrides, Source, StateId};

use crate::model::{Forms, Set, seeds};
use crate::run::{Place, bare, chart, explore, letters, start, step};

/// Whether no run tells two states of a rule apart.
fn is_alike(rule: &Chart, states: [StateId; 2]) -> bool {
    let (letters, mut is_alike) = (letters(&[rule]), true);
    explore(states, |&states| {
        is_alike &= rule.is_accepting(states[0]) == rule.is_accepting(states[1]);
        let both = |&(event, answers): &(&str, usize)| {
            let [one, other] = states.map(|state| step(rule, &vec![state], event, answers));
            is_alike &= one.as_ref().map(|it| &it.1) == other.as_ref().map(|it| &it.1);
            Some([one?.0[0], other?.0[0]])
        };
        letters.iter().filter_map(both).collect()
    });
    is_alike
}

/// Where the histories of `old` leave it and `rule`, which is nowhere once it has refused.
fn arrivals(old: &Chart, rule: &Chart) -> Vec<(Place, Option<StateId>)> {
    let letters = letters(&[old, rule]);
    let found = explore((start(old).0, Some(rule.start())), |(place, state)| {
        let both = |&(event, answers): &(&str, usize)| {
            let moved = |state| Some(step(rule, &vec![state], event, answers)?.0[0]);
            let state = if rule.find_event(event).is_some() { state.and_then(moved) } else { *state };
            Some((step(old, place, event, answers)?.0, state))
        };
        letters.iter().filter_map(both).collect()
    });
    found.into_iter().map(|(arrival, _)| arrival).collect()
}

/// Counts the rules that are kept, derived and unknown. `old` goes through its lock file, as in a build.
fn check(old: &Chart, new: &Chart, text: &str, counts: &mut [usize; 3]) {
    let old = &Chart::from_lock(&Source::new(&old.manifest())).unwrap();
    let mapping = SystemMapping::new(old, new, &Overrides::default()).unwrap();
    for (member, origin) in new.system().unwrap().members.iter().zip(&mapping.origins) {
        let (rule, mut first, mut is_doubtful) = (&member.chart, BTreeMap::new(), false);
        for (place, state) in arrivals(old, rule) {
            let mapped = match origin {
                Origin::Kept(kept) => Some(place[*kept]),
                Origin::Derived(members, rows) => {
                    let tuple: Place = members.iter().map(|&member| place[member]).collect();
                    rows.iter().find(|row| row.0 == tuple).and_then(|row| row.1)
                }
                Origin::Unknown => *first.entry(place.clone()).or_insert(state),
            };
            is_doubtful |= !mapped.zip(state).is_some_and(|states| is_alike(rule, states.into()));
        }
        assert_eq!(is_doubtful, *origin == Origin::Unknown, "{text}{}: {origin:?} {:?}", member.name, mapping.open);
        counts[if is_doubtful { 2 } else { usize::from(!matches!(origin, Origin::Kept(_))) }] += 1;
    }
}

#[test]
fn wrapping_bare_rules_needs_no_mapping() {
    let mut counts = [0; 3];
    for seed in seeds(150) {
        let set = Set::small(&mut Rng::with_seed(seed), Forms::Wild);
        let (Some(old), new) = (bare(&set), chart(&set.system())) else { continue };
        check(&old, &new, &set.system(), &mut counts);
        let migration = system_migration(&old, &new, &Overrides::default(), &crate::run::lenient());
        assert_eq!(migration.map(|it| it.warnings), Ok(Vec::new()), "{}", set.system());
    }
    assert!(counts[1] > 200 && counts[2] == 0, "{counts:?}");
}

#[test]
fn an_edited_rule_is_inferred_exactly_when_the_snapshot_tells() {
    let mut counts = [0; 3];
    for (seed, forms) in seeds(150).flat_map(|seed| [(seed, Forms::Wild), (seed, Forms::All)]) {
        let rng = &mut Rng::with_seed(seed);
        let set = Set::small(rng, forms);
        let (old, new) = (set.system(), set.edited(rng).system());
        check(&chart(&old), &chart(&new), &format!("{old}{new}"), &mut counts);
        if let Some(bare) = (forms == Forms::Wild).then(|| bare(&set)).flatten() {
            check(&bare, &chart(&new), &(set.bare() + &new), &mut counts);
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}
