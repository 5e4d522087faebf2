//! The lines `events`, `actions`, `guards`, `allow` and `deny`, and fragments that are called like newer keywords.

use policy_compiler::{Lint, Options, Severity};

use crate::support::{
    after, chart, compiled_with, diagnostics, joined, lenient, model, refused, refused_with, ring, uncapped,
};
use crate::warnings::codes;

#[test]
fn listing_what_a_policy_names_keeps_its_fingerprint() {
    for body in [
        "ignore i  (test(a) ; act(x) | except(a) ; test(b))*",
        "chart { start p from p on a act(x) goto q from q on else from p on b }",
        "rule one { (test(a) ; act(x))* } rule two { test(a) requires test(b) }",
    ] {
        for lines in ["events b, a actions x", "events a events b, a", "actions x"] {
            assert_eq!(model(&format!("{lines} {body}")).fingerprint(), model(body).fingerprint(), "{lines} {body}");
        }
    }
}

#[test]
fn a_name_that_is_not_listed_is_an_error_wherever_it_stands() {
    for body in [
        "test(stpo)",
        "except(stpo)",
        "test(go) ; act(brkae)",
        "chart { start p from p on stpo refuse }",
        "chart { start p state p act(brkae) }",
        "rule r { never test(go) after test(stpo) }",
        "test(go) assert never test(stpo)",
        "test(go) assert always handles stpo",
        "test(go) assert always reachable test(go) by stpo",
    ] {
        let meant = if body.contains("stpo") { "stop" } else { "brake" };
        refused(&format!("events go, stop actions brake {body}"), "name", &format!("did you mean '{meant}'?"));
    }
}

#[test]
fn the_guards_line_finds_a_slip_and_changes_no_machine() {
    for body in [
        "statechart { state p { on a if guard(clear) } }",
        "statechart { var f: bool = false state p { on a set(f = guard(clear)) } }",
        "system { rule r { test(a) only if guard(clear) } }",
    ] {
        refused(&format!("guards clear {}", body.replace("clear", "claer")), "name", "did you mean 'clear'?");
        for (lines, warnings) in [("guards clear", &[][..]), ("guards spare guards clear", &["unused_guard"])] {
            let (listed, plain) = (model(&format!("{lines} {body}")), model(body));
            assert_eq!((listed.fingerprint(), listed.guards()), (plain.fingerprint(), plain.guards()));
            assert_eq!(codes(&format!("{lines} {body}")), warnings);
        }
    }
}

#[test]
fn a_listed_event_counts_for_any_and_else_and_is_otherwise_refused() {
    for (body, is_handled) in [
        ("any", true),
        ("except(a)", true),
        ("chart { start p from p on else }", true),
        ("rule r { any }", true),
        ("test(a)", false),
        ("rule r { test(a)* }", false),
    ] {
        let text = format!("events a, b  {body}");
        assert_eq!(after(&chart(&text), &["b"]).is_some(), is_handled, "{body}");
        assert_eq!(codes(&text).contains(&"never_handled"), !is_handled, "{body}");
    }
}

#[test]
fn an_events_line_turns_the_guesses_off() {
    assert_eq!(
        codes("events delete, delte, ok rule a { test(delete)* } rule b { test(delte) requires test(ok) }"),
        [""; 0]
    );
}

#[test]
fn options_outrank_the_lines() {
    let [allowed, denied] =
        ["allow", "deny"].map(|word| format!("{word}(trap_state, unused_fragment) let f = eps test(a)"));
    assert_eq!(codes(&allowed), [""; 0]);
    refused(&denied, "unused_fragment", "deny(unused_fragment)");
    let (mut allowing, mut denying) = (Options::default(), Options::default());
    allowing.allow.insert(Lint::UnusedFragment);
    denying.deny.insert(Lint::UnusedFragment);
    assert_eq!(diagnostics(&denied, &allowing), []);
    refused_with(&allowed, &denying, "unused_fragment", "deny(unused_fragment)");
}

#[test]
fn a_fragment_may_be_called_like_a_keyword_that_cannot_stand_in_its_place() {
    for word in "by if in guard min only ensures leads to".split(' ') {
        for uses in [
            "F",
            "F ; F*",
            "let g = test(b) ; F  g | F",
            "ignore i  F*",
            "rule r { F requires test(b) } rule s { never F after F until test(b) }",
            "(F | test(b))* assert always reachable F assert always reachable test(b) | F",
            "(test(b) ; F)* assert F requires test(b) assert never F before test(b)",
        ] {
            let [named, plain] = [word, "f"]
                .map(|name| compiled_with(&format!("let {name} = test(a) {}", uses.replace('F', name)), &lenient()));
            assert_eq!(named.model, plain.model, "{word}: {uses}");
            assert_eq!(named.certificate.caveats, plain.certificate.caveats, "{word}: {uses}");
        }
    }
}

#[test]
fn a_proof_that_was_not_checked_for_vacuity_says_so() {
    // Each search passes over the whole table, and the warning has less of a budget than the proofs.
    let assertions = joined(120, " ", |_| "assert never test(e1) after test(e0) until act(z)".into());
    let text = format!("{} {assertions}", ring(200, 200).replace("goto", "act(z) goto"));
    let errors = diagnostics(&text, &uncapped());
    assert_eq!(errors[0].severity(), Severity::Error);
    let found = compiled_with(&format!("allow(vacuous_assertion) {text}"), &uncapped());
    assert_eq!(found.certificate.caveats[119].as_deref(), Some("not checked for being vacuous"));
    assert!(found.certificate.caveats[0].as_ref().unwrap().starts_with("vacuous"));
}

#[test]
fn the_search_for_unhandled_events_is_skipped_with_a_note_past_its_budget() {
    let idle = joined(400, " ", |rule| format!("rule r{rule} {{ eps }}"));
    let text =
        format!("events e0, {} rule count {{ {} }} {idle}", joined(20, ",", |at| format!("u{at}")), "test(e0){1000}");
    let found = compiled_with(&text, &uncapped()).warnings;
    let note = found.iter().find(|it| it.message().contains("`never_handled` was cut short")).unwrap();
    assert_eq!(note.severity(), Severity::Warning);
}
