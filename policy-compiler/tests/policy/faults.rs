//! Ordinary mistakes that once passed in silence, from `tests/data/faults`.

use policy_compiler::{Fingerprint, Model, Options, Overrides, Source, Translation, migration};

use crate::support::{AsModel, chart, compiled, lenient, marked, model, refused};
use crate::warnings::codes;

fn fault(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/faults/{name}.policy", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_slip_shows_both_spellings_and_is_an_error_once_the_names_are_listed() {
    for (name, spellings, line) in [
        ("slip-repeated", ["send_mial", "send_mail"], "events read_inbox, send_mail, approve"),
        ("slip-short", ["wipr", "wipe"], "events confirm"),
        ("slip-first-letter", ["eploy", "deploy"], "events build, deploy, tests_pass"),
        ("slip-in-chart", ["estpo", "estop"], "events begin, homed, estop, done, reset"),
        ("slip-in-action", ["refnud", "refund"], "actions refund"),
    ] {
        let text = fault(name);
        assert_eq!(codes(&text), ["suspicious_name"], "{name}");
        assert_eq!(marked(&text, &refused(&text, "suspicious_name", "allow(suspicious_name)")), spellings);
        refused(&format!("{line}\n{text}"), "name", &format!("did you mean '{}'?", spellings[1]));
    }
}

#[test]
fn each_other_fault_draws_its_warnings() {
    for (name, expected) in [
        ("glob", &["suspicious_name"][..]),
        ("goto-any", &["suspicious_name"]),
        ("other-word", &[]),
        ("start-action", &["unused_action"]),
        ("entry-dropped", &["overridden_action"]),
        ("vacuous-refused", &["vacuous_assertion"]),
        ("vacuous-action", &["vacuous_assertion", "unused_action"]),
        ("vacuous-until", &["vacuous_assertion"]),
        ("deadlock", &["vacuous_assertion", "never_handled", "never_handled"]),
    ] {
        assert_eq!(codes(&fault(name)), expected, "{name}");
    }
}

#[test]
fn each_wrong_result_is_an_error_unless_allowed() {
    for (name, lint) in [
        ("else-refuse-chart", "overridden_refusal"),
        ("else-refuse-statechart", "overridden_refusal"),
        ("optional-step", "repeated_action"),
        ("overridden-action", "overridden_action"),
        ("paid-twice", "repeated_action"),
        ("pattern", "suspicious_name"),
        ("restarted-timer", "restarted_timer"),
        ("slip-in-guard", "suspicious_name"),
        ("slip-twice", "suspicious_name"),
        ("stale-guard", "stale_guard"),
        ("vacuous", "vacuous_assertion"),
    ] {
        refused(&fault(name), lint, &format!("; or, if this is meant, write `allow({lint})`"));
        let manifest = compiled(&format!("allow({lint})\n{}", fault(name))).model.manifest();
        assert_eq!(Model::from_lock(&Source::new(&manifest)).unwrap().manifest(), manifest, "{name}");
    }
}

#[test]
fn an_attribute_and_a_shared_raised_event_are_errors() {
    refused(&fault("cfg-line"), "parse", "what follows is always there");
    refused(&fault("raised-and-sent"), "name", "the rule 'b' takes 'r' from outside, and the rule 'a' raises it");
}

#[test]
fn a_lock_file_opens_whatever_errors_its_policy_draws() {
    for name in ["cfg-line", "raised-and-sent"] {
        let path = format!("{}/tests/data/faults/{name}.lock", env!("CARGO_MANIFEST_DIR"));
        let lock = std::fs::read_to_string(path).unwrap();
        assert_eq!(Model::from_lock(&Source::new(&lock)).unwrap().fingerprint(), Fingerprint::of(&lock));
    }
    let manifest = model("statechart { state \"#[a]\" { on \"#[cfg]\" } }").manifest();
    assert_eq!(Model::from_lock(&Source::new(&manifest)).unwrap().manifest(), manifest);
}

#[test]
fn another_word_for_an_event_takes_an_assertion_to_find() {
    let text = fault("other-word") + "assert always handles e_stop if in(homing) or in(cutting)";
    refused(&text, "assertion", "trace: begin, homed, e_stop\n");
}

#[test]
fn an_event_that_is_named_only_to_be_refused_need_not_be_handled() {
    for text in [
        "chart { start p from p on a from any on b refuse }",
        "rule one { test(a)* } rule two { never test(b) }",
        "events a, b  test(a)* assert never test(b)",
    ] {
        assert_eq!(codes(text), [""; 0], "{text}");
    }
    assert_eq!(codes("rule one { test(b)* } rule two { never test(b) }"), ["never_handled"]);
}

#[test]
fn a_caveat_stays_beside_the_proof_when_its_warning_is_allowed() {
    let found = compiled(&format!("allow(vacuous_assertion)\n{}", fault("vacuous-refused")));
    assert_eq!(found.warnings, []);
    assert_eq!(found.certificate.proved(), ["test(fire) requires test(arm) (vacuous: what it restricts never occurs)"]);
}

/// The reports of the warnings, or of the error.
fn upgrade(name: &str, overrides: &Overrides, options: &Options) -> Result<Vec<String>, String> {
    let [old, new] = ["old", "new"].map(|version| chart(&fault(&format!("{name}.{version}"))));
    let render = |found: &policy_compiler::Diagnostic| found.render(&Source::new(""));
    migration(&old.model(), &new, overrides, options)
        .map(|it| it.warnings.iter().map(render).collect())
        .map_err(|it| render(&it))
}

#[test]
fn a_lifted_lockout_and_a_lost_namesake_are_surprising() {
    for (name, state, says) in [("lockout", "locked", "differed from 'open'"), ("namesake", "paid", "end in 'pending'")]
    {
        let (mut overrides, options) = (Overrides::default(), Options::default());
        let report = upgrade(name, &overrides, &options).unwrap_err();
        for part in ["[surprising_migration]", &format!("state '{state}': "), says] {
            assert!(report.contains(part), "{report}");
        }
        assert_eq!(upgrade(name, &overrides, &lenient()), Ok(Vec::new()));
        overrides.states.push((state.into(), policy_compiler::Target::State(state.into())));
        assert_eq!(upgrade(name, &overrides, &options), Ok(Vec::new()));
    }
}

#[test]
fn with_rename_or_drop_every_state_is_proved() {
    let renames = vec![("pay".into(), "settle".into()), ("ship".into(), "dispatch".into())];
    for (name, translation) in [
        ("renamed", Translation { renames, drops: Vec::new(), ..Translation::default() }),
        ("dropped", Translation { renames: Vec::new(), drops: vec!["ping".into()], ..Translation::default() }),
    ] {
        assert!(upgrade(name, &Overrides::default(), &Options::default()).is_err());
        assert_eq!(
            upgrade(name, &Overrides { translation, ..Overrides::default() }, &Options::default()),
            Ok(Vec::new())
        );
    }
}
