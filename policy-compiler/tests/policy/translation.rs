//! `rename` and `drop` read an old history as a new one, and `surprising_migration` sees what that merges.

use std::collections::BTreeSet;

use fastrand::Rng;
use policy_compiler::{Chart, Options, Overrides, StateId, Translation, counterparts, diff, migration};

use crate::minimal::behave_alike;
use crate::random::{EVENTS, Table};
use crate::support::{AsModel, chart, compiled_with, joined, lenient, runs, step, uncapped};

/// Where each history of `old` ends in both, when the new chart gets each event as `read` gives it.
fn ends(old: &Chart, new: &Chart, read: &[Option<&str>]) -> BTreeSet<(StateId, Option<StateId>)> {
    let (mut ends, mut pending) = (BTreeSet::new(), vec![(old.start(), Some(new.start()))]);
    while let Some((state, partner)) = pending.pop() {
        if ends.insert((state, partner)) {
            for (event, read) in EVENTS.iter().zip(read) {
                let mut state = state;
                let partner =
                    partner.and_then(|mut it| read.is_none_or(|name| step(new, &mut it, name).is_some()).then_some(it));
                pending.extend(step(old, &mut state, event).map(|_| (state, partner)));
            }
        }
    }
    ends
}

#[test]
fn a_state_is_mapped_just_when_its_translated_histories_agree() {
    let (mut rng, mut counts) = (Rng::with_seed(24), [0; 2]);
    for _ in 0..600 {
        let before = Table::new(&mut rng, 4);
        let (old, new) = (before.chart(), before.unrolled(&mut rng).edited(&mut rng).chart());
        // Events are swapped, merged, kept and dropped.
        let read = EVENTS.map(|event| *rng.choice(&[None, Some(event), Some(event), Some("a"), Some("b")]).unwrap());
        let mut translation = Translation::default();
        for (event, read) in EVENTS.into_iter().zip(read) {
            match read {
                None => translation.drops.push(event.into()),
                Some(name) if name != event => translation.renames.push((event.into(), name.into())),
                Some(_) => {}
            }
        }
        let ends = ends(&old, &new, &read);
        for (state, found) in old.states().zip(counterparts([&old, &new], &translation, &lenient()).unwrap().0) {
            let partners = || ends.iter().filter(|end| end.0 == state).map(|end| end.1);
            let fits = |target| partners().all(|end| end.is_some_and(|end| behave_alike(&new, end, target)));
            let is_right = found.state.map_or_else(|| !new.states().any(fits), fits);
            assert!(is_right, "{state:?} of {before} with {translation:?}");
            counts[usize::from(found.state.is_some())] += 1;
        }
    }
    assert!(counts[0] > 200 && counts[1] > 200, "{counts:?}");
}

#[test]
fn a_policy_with_other_names_is_equivalent_once_they_are_given() {
    let mut rng = Rng::with_seed(25);
    for _ in 0..100 {
        let text = format!("actions x, y {}", Table::new(&mut rng, 4));
        let (old, new) = (chart(&text), chart(&text.replace("on a ", "on z ").replace('x', "w")));
        let renames = vec![("a".into(), "z".into()), ("x".into(), "w".into())];
        assert_eq!(
            diff(&old.model(), &new.model(), &Translation { renames, drops: Vec::new(), ..Translation::default() })
                .unwrap(),
            []
        );
    }
}

#[test]
fn a_migration_is_surprising_just_when_it_merges_states_that_differed_and_changes_one() {
    let (mut rng, mut counts) = (Rng::with_seed(26), [0; 2]);
    for _ in 0..1500 {
        let [old, new] = [3, 2].map(|states| Table::new(&mut rng, states));
        // No state has a namesake.
        let (old, new) = (old.chart(), chart(&new.to_string().replace('q', "n")));
        let Ok(found) = migration(&old.model(), &new, &Overrides::default(), &lenient()) else { continue };
        let target = |state: StateId| found.states[state.index()].unwrap();
        let merges = |a, b| !behave_alike(&old, a, b) && behave_alike(&new, target(a), target(b));
        let goes_on_alike = |state| {
            let outcomes = |chart, mut state, run: &[&str]| -> Vec<_> {
                run.iter().map_while(|event| step(chart, &mut state, event)).collect()
            };
            old.is_accepting(state) == new.is_accepting(target(state))
                && runs(&EVENTS, 5).iter().all(|run| outcomes(&old, state, run) == outcomes(&new, target(state), run))
        };
        let is_changed = |state| state != old.start() && !goes_on_alike(state);
        let expected = old.states().any(|a| old.states().any(|b| merges(a, b)) && is_changed(a));
        let mut options = lenient();
        options.allow.remove(&policy_compiler::Lint::SurprisingMigration);
        assert_eq!(
            migration(&old.model(), &new, &Overrides::default(), &options).is_err(),
            expected,
            "{old:?} {new:?}"
        );
        counts[usize::from(expected)] += 1;
    }
    assert!(counts[0] > 50 && counts[1] > 50, "{counts:?}");
}

#[test]
fn a_merge_is_reported_even_if_no_run_that_shows_it_fits_the_budget() {
    // From two of these states, `a` and `b` lead to every pair.
    let row = |state: usize| {
        let swapped = if state < 2 { 1 - state } else { state };
        format!("from q{state} on a goto q{} from q{state} on b goto q{swapped}", (state + 1) % 2000)
    };
    let old =
        compiled_with(&format!("chart {{ start q0 from q0 on c {} }}", joined(2000, " ", row)), &uncapped()).chart();
    let new = chart("chart { start p from p on a, b, c }");
    let found = migration(&old.model(), &new, &Overrides::default(), &Options::default()).unwrap_err();
    assert!(found.message().starts_with("1999 saved states have a counterpart that you may not expect"));
    assert!(!found.notes()[4].contains(" on `"));
}
