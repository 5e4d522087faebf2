//! A state is mapped exactly when every history that reaches it says where it goes.

use std::collections::BTreeSet;

use fastrand::Rng;
use policy_compiler::{Chart, Inference, Kind, Lint, Options, Overrides, Source, StateId, Target, Trace, migration};

use crate::minimal::behave_alike;
use crate::random::{EVENTS, Table};
use crate::support::{AsModel, chart, infer_mapping, lenient, model, runs, step, through_lock};

/// Where each history of `old` ends in both. The new side is `None` once it has refused an event.
fn ends_of_histories(old: &Chart, new: &Chart) -> BTreeSet<(StateId, Option<StateId>)> {
    let (mut ends, mut pending) = (BTreeSet::new(), vec![(old.start(), Some(new.start()))]);
    while let Some((state, partner)) = pending.pop() {
        if ends.insert((state, partner)) {
            for event in EVENTS {
                let mut state = state;
                let partner = partner.and_then(|mut partner| step(new, &mut partner, event).map(|_| partner));
                pending.extend(step(old, &mut state, event).map(|_| (state, partner)));
            }
        }
    }
    ends
}

#[test]
fn migrating_after_a_history_is_like_running_it_on_the_new_policy() {
    let mut rng = Rng::with_seed(15);
    let (mut proved, mut doubtful) = (0, 0);
    for _ in 0..400 {
        let before = Table::new(&mut rng, 5);
        let mut behind = before.unrolled(&mut rng);
        for _ in 0..rng.usize(..3) {
            behind = behind.edited(&mut rng);
        }
        let (old, new) = (through_lock(&before.chart()), behind.chart());
        let (ends, inferences) = (ends_of_histories(&old, &new), infer_mapping(&old, &new).unwrap());
        let mut targets = Vec::new();
        for (state, inference) in old.states().zip(inferences) {
            let partners = || ends.iter().filter(|end| end.0 == state).map(|end| end.1);
            let fits = |target| partners().all(|end| end.is_some_and(|end| behave_alike(&new, end, target)));
            if let Inference::Proved(target) | Inference::Qualified(target, _) = inference {
                assert!(fits(target), "{state:?} of {before} in {behind}");
                targets.push(Some(target));
                proved += 1;
            } else {
                assert!(!new.states().any(fits), "{state:?} of {before} in {behind}");
                doubtful += 1;
            }
        }
        let mapping = (targets.len() == old.states().len()).then_some(targets);
        let migration = migration(&old.model(), &new, &Overrides::default(), &lenient());
        assert_eq!(migration.ok().map(|it| it.states), mapping, "{before} to {behind}");
    }
    assert!(proved > 200 && doubtful > 200, "{proved} proved, {doubtful} doubtful");
}

const V1: &str = "chart { start new from new on pay goto paid from paid on ship goto sent }";
const V2: &str =
    "chart { start new from new on pay goto held from held on approve goto paid from paid on ship goto sent }";

/// The names that `old`'s states go to, in order, or the report.
fn migrated(old: &str, new: &str, states: &[(&str, &str)], by_name: bool) -> Result<String, String> {
    let target = |to: &str| match to.strip_prefix("after") {
        Some(events) => {
            let (events, answers) = events.split_whitespace().map(|event| (event.to_owned(), Vec::new())).unzip();
            Target::After(Trace { events, answers, ..Trace::default() })
        }
        None if to == "refuse" => Target::Refuse,
        None => Target::State(to.into()),
    };
    let overrides = Overrides {
        states: states.iter().map(|&(from, to)| (from.into(), target(to))).collect(),
        by_name,
        ..Overrides::default()
    };
    let new = chart(new);
    let mapping = migration(&model(old), &new, &overrides, &lenient()).map_err(|error| {
        assert_eq!(*error.kind(), Kind::Migration);
        error.render(&Source::new(""))
    })?;
    Ok(mapping
        .states
        .iter()
        .map(|state| state.map_or("refuse", |state| new.state_name(state)))
        .collect::<Vec<_>>()
        .join(" "))
}

#[track_caller]
fn assert_says(outcome: Result<String, String>, says: &str) {
    let report = outcome.unwrap_err();
    assert!(report.contains(says), "{report}");
}

#[test]
fn a_skipped_approval_does_not_slip_through() {
    for says in ["1 saved state has", "state 'sent': the history `pay, ship` reaches it", "\n  sent => refuse"] {
        assert_says(migrated(V1, V2, &[], false), says);
    }
}

#[test]
fn a_given_mapping_precedes_inference_and_that_precedes_names() {
    assert_eq!(migrated(V1, V2, &[], true).unwrap(), "new held sent");
    assert_eq!(migrated(V1, V2, &[("sent", "refuse"), ("paid", "paid")], true).unwrap(), "new paid refuse");
    assert_says(migrated(V1, &V2.replace("sent", "done"), &[], true), "sent => refuse");
}

#[test]
fn of_states_that_behave_alike_the_namesake_is_chosen() {
    let old = "chart { start p from p on a, b goto z }";
    assert_eq!(migrated(old, "chart { start p from p on a goto q from p on b goto z }", &[], false).unwrap(), "p z");
}

#[test]
fn a_doubt_shows_the_histories_that_disagree() {
    let outcome = migrated("chart { start p from p on a }", "test(a)*; test(a) ; act(x)", &[], false);
    assert_says(outcome, "the history of no event now ends in 's0' and the history `a` in 's1'");
    assert_says(
        migrated("test(a){32}", "test(a){31}", &[], false),
        &format!("history `{}a` reaches", "a, ".repeat(31)),
    );
    assert_says(migrated("test(a){33}", "test(a){32}", &[], false), &format!("history `..., {}a`", "a, ".repeat(31)));
}

#[test]
fn the_mapping_to_paste_is_rust() {
    let old = r#"chart { start p from p on a goto "a b" from p on b goto _ }"#;
    assert_says(migrated(old, "eps", &[], false), "2 saved states have");
    assert_says(migrated(old, "eps", &[], false), r#""_" => refuse, "a b" => refuse"#);
}

#[test]
fn a_mapping_that_does_not_fit_is_refused() {
    assert_says(migrated(V1, V2, &[("snet", "sent")], false), "the lock file has no state 'snet'");
    assert_says(migrated(V1, V2, &[("sent", "hled")], false), "did you mean 'held'?");
    assert_says(migrated("eps", V2, &[("S0", "new")], false), "not the enum's variants");
    assert_says(migrated(V1, V2, &[("sent", "sent"), ("sent", "refuse")], false), "mapped twice");
    assert_says(migrated("eps", V2, &[], true), "named by their author");
    assert_says(migrated(V1, "eps", &[], true), "named by their author");
}

#[test]
fn a_target_may_be_given_by_the_run_that_leads_to_it() {
    assert_eq!(migrated(V1, V2, &[("sent", "after pay approve"), ("paid", "after")], false).unwrap(), "new new paid");
    assert_says(migrated(V1, V2, &[("sent", "after pay ship approve")], false), "trace: pay, ship\n");
    assert_says(migrated(V1, V2, &[("sent", "after pya")], false), "refuses the 'pya'");
}

fn warning(old: &str, new: &str, options: &Options) -> Result<Option<String>, String> {
    let render = |found: policy_compiler::Diagnostic| found.render(&Source::new(""));
    migration(&model(old), &chart(new), &Overrides::default(), options)
        .map(|it| it.warnings.into_iter().next().map(render))
        .map_err(render)
}

#[test]
fn an_action_that_has_moved_is_an_error_for_the_states_that_it_has_moved_past() {
    let (old, new) =
        ("test(pay) ; act(ship) ; test(pack) ; test(end)", "test(pay) ; test(pack) ; test(end) ; act(ship)");
    let mut options = Options::default();
    let report = warning(old, new, &options).unwrap_err();
    assert!(report.starts_with("2 saved states have"), "{report}");
    assert!(report.contains("the last step of `pay` proposed 'ship' and now proposes nothing"), "{report}");
    assert!(warning(new, old, &options).unwrap_err().contains("proposed nothing and now proposes 'ship'"));
    assert!(warning(old, &old.replace("ship", "send"), &options).is_err());
    assert_eq!(warning(old, &format!("{old} | test(cancel) ; act(free)"), &options), Ok(None));

    options.allow.insert(Lint::UncertainMigration);
    assert_eq!(warning(old, new, &options), Ok(None));
    options.deny.insert(Lint::UncertainMigration);
    assert!(warning(old, new, &options).unwrap_err().contains("deny(uncertain_migration)"));
}

#[test]
fn a_choice_among_states_that_the_author_named_is_an_error() {
    let old = "chart { start new from new on domestic, foreign goto ready }";
    let new = "chart { start new from new on domestic goto home from new on foreign goto abroad }";
    let report = warning(old, new, &Options::default()).unwrap_err();
    assert!(report.contains("`domestic` now ends in 'home' and the history `foreign` in 'abroad'"), "{report}");
    assert_eq!(warning(old, "test(domestic) | test(foreign)", &Options::default()), Ok(None));
}

#[test]
fn a_state_has_another_past_just_when_some_history_proposed_other_actions() {
    let (mut rng, mut counts) = (Rng::with_seed(26), [0; 2]);
    let histories = runs(&EVENTS, 7);
    for _ in 0..150 {
        let before = Table::new(&mut rng, 3);
        let behind = before.clone().edited(&mut rng).edited(&mut rng);
        let (old, new) = (before.chart(), behind.chart());
        let mut differing = BTreeSet::new();
        for history in &histories {
            let [was, is] = [&old, &new].map(|chart| {
                let mut state = chart.start();
                let steps: Option<Vec<_>> = history.iter().map(|event| step(chart, &mut state, event)).collect();
                Some((state, steps?.into_iter().flatten().collect::<Vec<&str>>()))
            });
            differing.extend(was.zip(is).filter(|(was, is)| was.1 != is.1).map(|(was, _)| was.0));
        }
        for (state, inference) in old.states().zip(infer_mapping(&old, &new).unwrap()) {
            let is_doubted = match inference {
                Inference::Proved(_) => false,
                Inference::Qualified(_, doubt) => doubt.to_string().contains("missed or repeated"),
                _ => continue,
            };
            assert_eq!(is_doubted, differing.contains(&state), "{state:?} of {before} in {behind}");
            counts[usize::from(is_doubted)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 15), "{counts:?}");
}

#[test]
fn edits_that_harm_no_saved_state_raise_no_alarm() {
    let (order, options) = ("test(place) ; test(pay) ; act(ship) ; test(deliver)", Options::default());
    for new in [
        "test(place) ; (test(cancel) ; act(free) | test(pay) ; act(ship) ; test(deliver) ; test(rate)?)",
        "chart { start a  from a on place goto b  from b on pay act(ship) goto c  from c on deliver goto d }",
        "rule order { test(place) ; test(pay) ; act(ship) ; test(deliver) } rule once { never test(pay) after test(pay) }",
    ] {
        assert_eq!(warning(order, new, &options), Ok(None), "{new}");
    }
    let mut overrides = Overrides::default();
    overrides.translation.drops.push("place".to_owned());
    assert!(migration(&model(order), &chart("test(pay) ; act(ship) ; test(deliver)"), &overrides, &options).is_ok());
}

#[test]
fn a_numbered_state_is_no_target_and_its_run_is() {
    let new = r#"test(pay) ; test("sign off") ; test(ship)"#;
    assert_says(migrated(V1, new, &[("sent", "s0")], false), "\n  after()");
    assert_says(migrated(V1, new, &[("sent", "s4")], false), "\n  after(pay, \"sign off\", ship)");
}

#[test]
fn a_risky_upgrade_fails_until_the_author_maps_just_the_states_at_risk() {
    for (name, at_risk) in [("ships-twice", &["s3"][..]), ("never-charged", &["s2", "s3"]), ("lockout", &["locked"])] {
        let [old, new] = ["old", "new"].map(|version| {
            let path = format!("{}/tests/data/upgrades/{name}.{version}.policy", env!("CARGO_MANIFEST_DIR"));
            chart(&std::fs::read_to_string(path).unwrap())
        });
        let builds = |mapped: &[&str]| {
            let states = mapped.iter().map(|&state| (state.to_owned(), Target::Refuse)).collect();
            migration(&old.model(), &new, &Overrides { states, ..Overrides::default() }, &Options::default()).is_ok()
        };
        assert!(builds(at_risk) && !builds(&at_risk[1..]), "{name}");
    }
}
