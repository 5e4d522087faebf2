//! Each history ends where the new system would, and only a real doubt is left to the author.

use std::collections::BTreeMap;

use fastrand::Rng;
use policy_compiler::system::{Provenance, RuleMapping, system_migration};
use policy_compiler::{Model, Options, Overrides, Rule, Source, StateId, SystemPreview, Target, Trace, Translation};

use crate::model::{Forms, Set, seeds};
use crate::run::{Place, bare, explore, letters, model_of, rules_of, start, step};

fn alone(rule: &Rule) -> Model {
    Model::Single((*rule.chart).clone())
}

/// Whether no run tells two states of a rule apart.
fn is_alike(rule: &Model, states: [StateId; 2]) -> bool {
    let (letters, mut is_alike) = (letters(&[rule]), true);
    explore(states, |&states| {
        is_alike &= rule.charts()[0].is_accepting(states[0]) == rule.charts()[0].is_accepting(states[1]);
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
fn arrivals(old: &Model, rule: &Model) -> Vec<(Place, Option<StateId>)> {
    let letters = letters(&[old, rule]);
    let found = explore((start(old).0, Some(start(rule).0[0])), |(place, state)| {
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
fn check(old: &Model, new: &Model, text: &str, counts: &mut [usize; 3]) {
    let old = &Model::from_lock(&Source::new(&old.manifest())).unwrap();
    let mapping = SystemPreview::new(old, rules_of(new), &Translation::default(), &Options::default()).unwrap();
    for (member, origin) in new.rules().iter().zip(&mapping.origins) {
        let (rule, mut first, mut is_doubtful) = (&alone(member), BTreeMap::new(), false);
        for (place, state) in arrivals(old, rule) {
            let mapped = match origin {
                Provenance::Kept(kept) => Some(place[*kept]),
                Provenance::Derived(members, rows) => {
                    let tuple: Place = members.iter().map(|&member| place[member]).collect();
                    rows.iter().find(|row| row.0 == tuple).and_then(|row| row.1)
                }
                Provenance::Unknown => *first.entry(place.clone()).or_insert(state),
            };
            is_doubtful |= !mapped.zip(state).is_some_and(|states| is_alike(rule, states.into()));
        }
        assert_eq!(is_doubtful, *origin == Provenance::Unknown, "{text}{}: {mapping:?}", member.name);
        counts[if is_doubtful { 2 } else { usize::from(!matches!(origin, Provenance::Kept(_))) }] += 1;
    }
}

#[test]
fn wrapping_bare_rules_needs_no_mapping() {
    let mut counts = [0; 3];
    for seed in seeds(150) {
        let set = Set::small(&mut Rng::with_seed(seed), Forms::Wild);
        let (Some(old), new) = (bare(&set), model_of(&set.system())) else { continue };
        check(&old, &new, &set.system(), &mut counts);
        let migration = system_migration(&old, rules_of(&new), &Overrides::default(), &Options::default());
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
        check(&model_of(&old), &model_of(&new), &format!("{old}{new}"), &mut counts);
        if let Some(bare) = (forms == Forms::Wild).then(|| bare(&set)).flatten() {
            check(&bare, &model_of(&new), &(set.bare() + &new), &mut counts);
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

/// The entries that `policy diff` prints.
fn advice(old: &Model, new: &Model) -> Vec<String> {
    let preview = SystemPreview::new(old, rules_of(new), &Translation::default(), &Options::default()).unwrap();
    preview.open.into_iter().map(|(entry, _)| entry).collect()
}

/// Reads entries whose names are plain, and whose runs ask no guard.
fn overrides(entries: &[String]) -> Overrides {
    let target = |text: &str| match text.strip_prefix("after(") {
        Some(run) => {
            let events: Vec<String> = run.split([',', ' ', ')']).filter(|it| !it.is_empty()).map(Into::into).collect();
            Target::After(Trace { answers: vec![Vec::new(); events.len()], events, ..Trace::default() })
        }
        None if text == "refuse" => Target::Refuse,
        None => Target::State(text.to_owned()),
    };
    let states = |list: &str| -> Vec<_> {
        list.split(", ").map(|it| it.split_once(" => ").unwrap()).map(|(old, new)| (old.into(), target(new))).collect()
    };
    let mut overrides = Overrides::default();
    for entry in entries {
        if let Some(rule) = entry.strip_prefix("drop(rule ") {
            overrides.dropped_rules.push(rule.trim_end_matches(')').to_owned());
        } else if let Some(rest) = entry.strip_prefix("rule ") {
            let (rule, rest) = rest.split_once([' ', '(']).unwrap();
            let by_state = || RuleMapping::States(states(&rest[..rest.len() - 1]));
            let mapping = rest.strip_prefix("=> ").map_or_else(by_state, |all| RuleMapping::All(target(all)));
            overrides.rules.push((rule.to_owned(), mapping));
        } else {
            overrides.states = states(entry);
        }
    }
    overrides
}

/// Whether a rule that is put in the first state handles nothing that it would refuse in the second.
fn forgets_nothing(rule: &Model, states: [StateId; 2]) -> bool {
    let (letters, mut is_safe) = (letters(&[rule]), true);
    explore(states, |&states| {
        let both = |&(event, answers): &(&str, usize)| {
            let [put, real] = states.map(|state| step(rule, &vec![state], event, answers));
            is_safe &= put.is_none() || put.as_ref().map(|it| &it.1) == real.as_ref().map(|it| &it.1);
            Some([put?.0[0], real?.0[0]])
        };
        letters.iter().filter_map(both).collect()
    });
    is_safe
}

#[test]
fn the_advice_is_needed_and_enough_and_forgets_nothing() {
    let mut counts = [0; 3];
    for seed in seeds(200) {
        let rng = &mut Rng::with_seed(seed);
        let set = Set::small(rng, Forms::Bare);
        let text = set.edited(rng).system();
        let new = model_of(&text);
        for old in bare(&set).into_iter().chain([model_of(&set.system())]) {
            let entries = advice(&old, &new);
            let build =
                |entries: &[String]| system_migration(&old, rules_of(&new), &overrides(entries), &Options::default());
            let context = format!("{}{text}{entries:?}", set.system());
            assert_eq!(build(&[]).is_ok(), entries.is_empty(), "{context}");
            let origins = build(&entries).unwrap_or_else(|error| panic!("{context}{error:?}")).origins;
            for (member, origin) in new.rules().iter().zip(origins) {
                let Provenance::Derived(members, rows) = origin else { continue };
                for (place, real) in arrivals(&old, &alone(member)) {
                    let tuple: Place = members.iter().map(|&member| place[member]).collect();
                    let put = rows.iter().find(|row| row.0 == tuple).and_then(|row| row.1);
                    let Some((put, real)) = put.zip(real) else { continue };
                    assert!(forgets_nothing(&alone(member), [put, real]), "{context}{}", member.name);
                }
            }
            counts[usize::from(!entries.is_empty()) + usize::from(entries.concat().contains("after("))] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 15), "{counts:?}");
}

fn system(rules: &str) -> Model {
    model_of(&format!("system {{ {rules} }}"))
}

#[test]
fn a_new_rule_is_advised_to_assume_the_worst() {
    let work = "rule work { (test(a) | test(b))* }";
    for (rule, target) in [
        ("never test(b) after test(a)", "after(a)"),
        ("test(b) requires test(a)", "after()"),
        ("test(a) leads to test(b)", "after(a)"),
        ("test(a){0,2}", "after(a, a)"),
        ("(test(a) ; test(b))*", "refuse"),
        ("test(a) ; act(x)", "refuse"),
    ] {
        let new = system(&format!("{work} rule new {{ {rule} }}"));
        assert_eq!(advice(&system(work), &new), [format!("rule new => {target}")], "{rule}");
    }
}

#[test]
fn a_risky_upgrade_of_a_rule_is_settled_state_by_state() {
    let shipping = "test(pay) ; act(ship) ; test(pack)";
    let lockout =
        "chart { start open  from open on login  from open on fail goto locked  from locked on reset goto open }";
    for (old, new, state) in [
        (shipping, "test(pay) ; test(pack) ; act(ship)", "s2"),
        (lockout, "chart { start open  from open on login, fail, reset }", "locked"),
    ] {
        let new = system(&format!("rule r {{ {new} }}"));
        let entries = [format!("rule r({state} => refuse)"), format!("{state} => refuse")];
        for (old, entry) in [system(&format!("rule r {{ {old} }}")), model_of(old)].iter().zip(entries) {
            assert_eq!(advice(old, &new), [entry.as_str()]);
            assert!(system_migration(old, rules_of(&new), &Overrides::default(), &Options::default()).is_err());
            assert!(system_migration(old, rules_of(&new), &overrides(&[entry]), &Options::default()).is_ok());
        }
    }
}

#[test]
fn an_action_may_pass_to_another_rule_and_a_rule_has_no_numbered_target() {
    let old = system("rule r { test(a) ; act(x) ; test(b) } rule s { test(a) ; test(b) }");
    let new = system("rule r { test(a) ; test(b) } rule s { test(a) ; act(x) ; test(b) ; test(c) }");
    assert_eq!(advice(&old, &new), [""; 0]);
    let error =
        system_migration(&old, rules_of(&new), &overrides(&["rule r => s1".into()]), &Options::default()).unwrap_err();
    assert!(error.help().unwrap().ends_with("\n  after(a)"), "{error:?}");
}
