//! An `act` that is proposed twice, too early, or not at the start.

use fastrand::Rng;
use policy_compiler::{Diagnostic, Options, Severity};

use crate::support::{chart, diagnostics, joined, marked, refused, refused_with, runs, step, uncapped};

/// The severity of each finding of that name.
fn found(text: &str, lint: &str) -> Vec<Severity> {
    diagnostics(text, &uncapped()).iter().filter(|it| it.kind().code() == lint).map(Diagnostic::severity).collect()
}

#[test]
fn a_repetition_is_an_error_where_a_count_causes_it() {
    for (text, cause) in [
        ("test(a){2,3} ; act(x)", "{2,3}"),
        ("test(a) ; test(b)? ; act(x)", "?"),
        ("test(a)+ ; test(b)? ; act(x)", "?"),
        ("test(a){0,2} ; test(a) ; act(x)", "{0,2}"),
        ("test(c)? ; test(a) ; (test(b) ; test(c)){0,1} ; act(x)", "{0,1}"),
        ("(test(a) ; test(b)? ; act(x))?", "?"),
        ("let f = test(a) ; test(b)? ; act(x)  rule r { f } rule s { f }", "?"),
        ("system { rule r { test(a){1,2} ; act(x) } rule s { test(a)* } }", "{1,2}"),
    ] {
        assert_eq!(marked(text, &refused(text, "repeated_action", "allow(repeated_action)")), ["x", cause]);
        assert_eq!(found(text, "repeated_action"), [Severity::Error], "{text}");
    }
}

#[test]
fn a_repetition_is_a_warning_where_a_loop_or_a_choice_causes_it() {
    for text in [
        "test(a) ; test(b)* ; act(x)",
        "test(a)+ ; act(x)",
        "test(a) ; (eps | test(b)) ; act(x)",
        "test(a)? ; test(b) ; test(c)* ; act(x)",
        "test(a){0,40} ; test(a){0,39} ; test(b) ; test(c)* ; act(x)",
    ] {
        assert_eq!(found(text, "repeated_action"), [Severity::Warning], "{text}");
    }
}

#[test]
fn a_count_that_repeats_an_action_in_one_round_of_a_loop_is_a_warning() {
    for text in ["(test(a) ; test(b)? ; act(x))*", "(test(a){2,3} ; act(x) ; test(b))+", "(test(a){1,2} ; act(x)){0,3}"]
    {
        assert_eq!(found(text, "repeated_action"), [Severity::Warning], "{text}");
    }
}

#[test]
fn what_comes_once_in_a_run_or_in_a_round_is_no_repetition() {
    for text in [
        "test(a){2,3} ; test(b) ; act(x)",
        "test(a)? ; act(x)",
        "(test(a) ; act(x)){3}",
        "(test(a) ; act(x)){1,3}",
        "(test(a) ; test(b)? ; test(c) ; act(x))*",
        "(test(a)? ; test(b) ; act(x))*",
        "(test(a) ; act(x) ; test(b)?)+",
        "(test(a) ; test(b)* ; act(x))*",
        "test(a)? ; (test(a) ; act(x))*",
        "let f = test(a) ; act(x)  f ; f",
        "rule r { test(a){2,3} ; act(x) } rule s { test(a){2} }",
        "system { rule r { test(a){2,3} ; act(x) } rule s { test(a){2} } }",
    ] {
        assert_eq!(found(text, "repeated_action"), [], "{text}");
    }
}

#[test]
fn warnings_crowd_out_no_error() {
    let loops = joined(25, " | ", |at| format!("test(a{at})+ ; act(x{at})"));
    assert_eq!(found(&format!("{loops} | test(b){{1,2}} ; act(y)"), "repeated_action"), [Severity::Error]);
}

#[test]
fn a_repetition_is_reported_just_when_a_run_shows_it() {
    let (mut rng, runs, mut counts) = (Rng::with_seed(31), runs(&["a", "b"], 8), [0; 2]);
    for _ in 0..300 {
        let mut part = || {
            let atom = rng.choice(["test(a)", "test(b)", "(test(a) | test(b))", "(test(a) | test(a) ; test(b))"]);
            format!("{}{}", atom.unwrap(), rng.choice(["", "", "", "", "?", "*", "{1,2}"]).unwrap())
        };
        let text = format!("{} ; {} ; act(x) ; {}", part(), part(), part());
        let chart = chart(&text);
        let proposals = |run: &[&str]| {
            let mut state = chart.start();
            run.iter().map_while(|event| step(&chart, &mut state, event)).flatten().count()
        };
        let expected = runs.iter().find(|run| proposals(run) > 1).map(|run| run.join(" "));
        let findings = diagnostics(&text, &Options::default());
        let finding = findings.iter().find(|it| it.kind().code() == "repeated_action");
        assert_eq!(finding.map(|it| it.trace().unwrap().join(" ")), expected, "{text}");
        counts[usize::from(expected.is_some())] += 1;
    }
    assert!(counts[0] > 50 && counts[1] > 50, "{counts:?}");
}

#[test]
fn an_action_that_no_event_chooses_is_premature() {
    assert_eq!(found("test(a) ; (act(x) | test(b))", "premature_action"), [Severity::Warning]);
    assert_eq!(found("test(a) ; act(x)*", "premature_action"), [Severity::Warning]);
    assert_eq!(found("test(a) ; act(x)?", "premature_action"), [Severity::Error]);
    for text in ["test(a) ; (act(x) ; test(b))?", "test(a) ; (act(x) | act(x))", "not(test(a) ; act(x)?)"] {
        assert_eq!(found(text, "premature_action"), [], "{text}");
    }
}

#[test]
fn an_action_before_the_first_event_draws_one_warning() {
    for text in ["(act(x) ; test(a))*", "act(x) ; test(a)", "test(a)? ; act(x)", "rule r { (act(x) ; test(a))* }"] {
        assert_eq!(found(text, "unused_action"), [Severity::Warning], "{text}");
    }
}

#[test]
fn a_search_that_runs_out_is_an_error_until_the_check_is_allowed() {
    let text = "test(a){0,400} ; test(b) ; test(c)* ; act(x)";
    refused_with(text, &uncapped(), "work-limit", "to go without this check, write `allow(repeated_action)`");
    assert_eq!(diagnostics(&format!("allow(repeated_action) {text}"), &uncapped()), []);
}
