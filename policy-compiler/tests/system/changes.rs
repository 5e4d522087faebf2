//! `diff` finds what a search of both wholes finds.

use std::collections::BTreeMap;

use fastrand::Rng;
use policy_compiler::{Change, Model, Response, Translation, diff};

use crate::model::{Forms, Set, seeds};
use crate::run::{bare, completed, explore, letters, model_of, start, step};

fn change(before: Option<&Vec<&str>>, now: Option<&Vec<&str>>) -> Option<Change> {
    match (before, now) {
        _ if before == now => None,
        (None, _) => Some(Change::NewlyAllowed),
        (_, None) => Some(Change::NewlyRefused),
        _ => Some(Change::AnotherAction),
    }
}

/// The length of a shortest run for each kind of change.
fn shortest(old: &Model, new: &Model) -> BTreeMap<Change, usize> {
    let letters = letters(&[old, new]);
    let pairs = explore([start(old).0, start(new).0], |[one, other]| {
        letters.iter().filter_map(|it| Some([step(old, one, it.0, it.1)?.0, step(new, other, it.0, it.1)?.0])).collect()
    });
    let mut lengths: BTreeMap<Change, usize> =
        change(Some(&start(old).1), Some(&start(new).1)).map(|it| (it, 0)).into_iter().collect();
    for (([one, other], distance), &(event, answers)) in pairs.iter().flat_map(|it| std::iter::repeat(it).zip(&letters))
    {
        let [before, now] =
            [(old, one), (new, other)].map(|(model, place)| step(model, place, event, answers).map(|it| it.1));
        if let Some(change) = change(before.as_ref(), now.as_ref()) {
            lengths.entry(change).or_insert(distance + 1);
        }
    }
    lengths
}

/// Gives how many differences there are.
fn check(old: &Model, new: &Model, text: &str) -> usize {
    let found = diff(old, new, &Translation::default()).unwrap();
    let lengths: BTreeMap<Change, usize> = found.iter().map(|it| (it.change, it.trace.events.len())).collect();
    assert_eq!(lengths, shortest(old, new), "{text}{found:?}");
    for (difference, others) in found.iter().flat_map(|it| [(it, false), (it, true)]) {
        let [before, now] = [old, new].map(|model| {
            let mut end = Some(start(model));
            for (event, answers) in difference.trace.events.iter().zip(&difference.trace.answers) {
                let (place, _) = end.unwrap_or_else(|| panic!("{text}{difference:?} is no run"));
                end = step(model, &place, event, completed(answers, others));
            }
            end.map(|(_, actions)| actions)
        });
        assert_eq!(change(before.as_ref(), now.as_ref()), Some(difference.change), "{text}{difference:?}");
        let response = |it: Option<Vec<&str>>| {
            it.map_or(Response::Refuses, |it| Response::Handles(it.into_iter().map(str::to_owned).collect()))
        };
        assert_eq!([before, now].map(response), difference.responses, "{text}{difference:?}");
    }
    found.len()
}

#[test]
fn edited_systems_differ_in_the_same_kinds_by_real_runs_that_are_as_short() {
    let mut counts = [0; 4];
    for (seed, forms) in seeds(150).flat_map(|seed| [(seed, Forms::Wild), (seed, Forms::All)]) {
        let rng = &mut Rng::with_seed(seed);
        let old = Set::small(rng, forms);
        let [old, new] = [old.system(), old.edited(rng).system()];
        counts[check(&model_of(&old), &model_of(&new), &format!("{old}{new}"))] += 1;
    }
    assert!(counts.iter().all(|&count| count > 3), "{counts:?}");
}

#[test]
fn a_system_compares_with_bare_rules_either_way() {
    for seed in seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        let set = Set::small(rng, Forms::Wild);
        let (Some(bare), edited) = (bare(&set), set.edited(rng).system()) else { continue };
        let (same, other, text) = (model_of(&set.system()), model_of(&edited), set.bare() + &edited);
        assert_eq!(check(&bare, &same, &text) + check(&same, &bare, &text), 0);
        assert_eq!(check(&bare, &other, &text), check(&other, &bare, &text));
    }
}

#[test]
fn renames_change_nothing_else() {
    for seed in seeds(100) {
        let rng = &mut Rng::with_seed(seed);
        let set = Set::small(rng, Forms::All);
        let (old, new) = (set.system(), set.edited(rng).system());
        let renames = [("e0", "last"), ("x", "zz")].map(|(from, to)| (from.to_owned(), to.to_owned())).to_vec();
        let respelled = new.replace("e0", "last").replace("act(x)", "act(zz)").replace("actions x", "actions zz");
        let found = diff(
            &model_of(&old),
            &model_of(&respelled),
            &Translation { renames, drops: Vec::new(), ..Translation::default() },
        );
        let lengths: BTreeMap<Change, usize> =
            found.unwrap().iter().map(|it| (it.change, it.trace.events.len())).collect();
        assert_eq!(lengths, shortest(&model_of(&old), &model_of(&new)), "{old}{respelled}");
    }
}

#[test]
fn two_actions_that_get_one_name_are_then_proposed_once() {
    let policy =
        |first| format!("system {{ rule a {{ (test(e) ; act({first}))* }} rule b {{ (test(e) ; act(y))* }} }}");
    let translation = Translation { renames: vec![("x".to_owned(), "y".to_owned())], ..Translation::default() };
    let found = diff(&model_of(&policy("x")), &model_of(&policy("y")), &translation).unwrap();
    assert_eq!(found.iter().map(|it| it.change).collect::<Vec<Change>>(), [Change::AnotherAction]);
}

#[test]
fn a_repeat_hides_no_change_in_the_order_of_actions() {
    let policy = |first| {
        model_of(&format!(
            "system {{
                rule first {{ (test(e) ; {first})* }}
                rule second {{ (test(e) ; act(y))* }}
                rule third {{ test(key) ; (test(e) ; act(x))* }}
            }}"
        ))
    };
    let found = diff(&policy("act(x)"), &policy("eps"), &Translation::default()).unwrap();
    assert_eq!(found.iter().map(|it| it.change).collect::<Vec<Change>>(), [Change::AnotherAction]);
}

#[test]
fn a_dropped_event_hides_what_it_hides_between_bare_rules() {
    let translation = Translation { renames: Vec::new(), drops: vec!["e0".to_owned()], ..Translation::default() };
    for seed in seeds(150) {
        let rng = &mut Rng::with_seed(seed);
        let old = Set::small(rng, Forms::Bare);
        let mut new = old.edited(rng);
        new.events.remove(0);
        new.rules.retain(|rule| !rule.body.contains("e0"));
        let Some((before, now)) = bare(&old).zip((!new.rules.is_empty()).then(|| bare(&new)).flatten()) else {
            continue;
        };
        let lengths = |old: &Model, new: &Model| {
            diff(old, new, &translation)
                .unwrap()
                .iter()
                .map(|it| (it.change, it.trace.events.len()))
                .collect::<Vec<_>>()
        };
        let (old, new) = (old.system(), new.system());
        assert_eq!(lengths(&model_of(&old), &model_of(&new)), lengths(&before, &now), "{old}{new}");
    }
}

#[test]
fn a_dropped_event_that_no_run_had_hides_nothing() {
    let old = model_of("system { rule a { test(pay) requires test(wait) } rule b { never test(wait) } }");
    let translation = Translation { renames: Vec::new(), drops: vec!["wait".to_owned()], ..Translation::default() };
    let found = diff(&old, &model_of("system { rule a { test(pay)* } }"), &translation).unwrap();
    assert_eq!(found.iter().map(|it| it.change).collect::<Vec<Change>>(), [Change::NewlyAllowed]);
}

#[test]
fn a_dropped_event_puts_an_unchanged_rule_out_of_step() {
    let system = model_of(
        "system {
            rule k { statechart { state off { on arm goto armed  on e } state armed { on e act(x) } } }
            rule c { statechart { state p { on e act(y) } } }
        }",
    );
    let translation = Translation { drops: vec!["arm".to_owned()], ..Translation::default() };
    let found = diff(&system, &system, &translation).unwrap();
    assert!(found.iter().any(|it| it.change == Change::AnotherAction && it.trace.events == ["arm", "e"]), "{found:?}");
}

#[test]
fn a_dropped_event_hides_what_another_rule_allows_only_by_the_same_answers() {
    let policy = |first: &str| model_of(&format!("system {{ {first} rule b {{ test(pay) only if guard(g) }} }}"));
    let translation = Translation { drops: vec!["wait".to_owned()], ..Translation::default() };
    for (condition, changes) in [("guard(g)", vec![]), ("guard(g) and guard(h)", vec![Change::NewlyAllowed])] {
        let old = policy(&format!(
            "rule a {{ statechart {{ state p {{ on wait goto q }} state q {{ on pay if {condition} goto q else refuse }} }} }}"
        ));
        let found = diff(&old, &policy(""), &translation).unwrap();
        assert_eq!(found.iter().map(|it| it.change).collect::<Vec<Change>>(), changes, "{condition}");
    }
}
