//! Each limit, on both sides.

use policy_compiler::{Kind, Options};

use crate::support::{
    caps, compiled, compiled_with, joined, marked, refused, refused_with, ring, uncapped, unrestricted,
};

/// `policy(most)` is accepted, and `policy(most + 1)` is not.
#[track_caller]
fn bounded(most: usize, options: &Options, code: &str, policy: impl Fn(usize) -> String) {
    compiled_with(&policy(most), options);
    refused_with(&policy(most + 1), options, code, "");
}

#[test]
fn text() {
    bounded(1 << 20, &Options::default(), "text-limit", |bytes| format!("eps{}", " ".repeat(bytes - 3)));
}

#[test]
fn nesting() {
    for (open, close) in [("(", ")"), ("not(", ")"), ("", "*"), ("", "?"), ("", "{1}")] {
        let nested = |depth: usize| format!("{}test(a){}", open.repeat(depth), close.repeat(depth));
        bounded(128, &unrestricted(), "nesting-limit", nested);
        let through_fragment = |depth: usize| format!("let f = {} ((f))", nested(depth - 2));
        bounded(128, &unrestricted(), "nesting-limit", through_fragment);
    }
}

#[test]
fn star_height() {
    bounded(3, &Options::default(), "star-height", |height| format!("not(test(a){})", "*".repeat(height)));
    let text = "let f = test(a)+* (test(b)* | f*)+";
    assert_eq!(marked(text, &refused(text, "star-height", "star-height 4 exceeds max 3")), ["+"]);
    refused("rule a { eps } rule b { eps**** }", "star-height", "");
}

#[test]
fn nfa_states_are_counted_exactly_before_they_are_made() {
    for (text, states) in [
        ("test(a) | act(x) ; test(b)", 8),
        ("test(a)*", 4),
        ("test(a)+", 6),
        ("test(a)?", 6),
        ("(test(a) ; any){2,5}", 32),
        ("allow(not_single_event) not(test(a)){2}", 10),
        ("let f = test(a) | eps  f ; f", 12),
    ] {
        assert_eq!(compiled_with(text, &caps(states, 256)).certificate.nfa_states, usize::from(states), "{text}");
        let says = format!("NFA has {states} states > {}", states - 1);
        let error = refused_with(text, &caps(states - 1, 256), "nfa-limit", &says);
        assert_eq!(*error.kind(), Kind::NfaLimit { states: states.into() });
    }
    bounded(256, &caps(512, 1000), "nfa-limit", |count| format!("test(a){{{count}}}"));
}

#[test]
fn the_operand_of_a_not_is_held_to_the_caps_too() {
    bounded(20, &caps(40, 256), "nfa-limit", |count| format!("not(eps{{{count}}})"));
}

#[test]
fn dfa_states_include_the_dead_one() {
    bounded(254, &Options::default(), "dfa-limit", |count| format!("test(a){{{count}}}"));
}

#[test]
fn states_of_a_chart_and_of_a_product() {
    bounded(256, &Options::default(), "dfa-limit", |states| ring(states, 1));
    let rules = format!("rule a {{ {} }} rule b {{ {} }}", ring(5, 1), ring(7, 1));
    assert_eq!(compiled_with(&rules, &caps(512, 35)).certificate.dfa_states, 35);
    refused_with(&rules, &caps(512, 34), "dfa-limit", "`system { ... }`");
}

#[test]
fn a_cap_of_zero_refuses_everything() {
    for text in ["eps", "chart { start a }", "rule r { test(a) requires test(b) }"] {
        refused_with(text, &caps(512, 0), "dfa-limit", "DFA exceeded 0 states");
    }
    refused_with("eps", &caps(0, 256), "nfa-limit", "NFA has 2 states > 0");
}

#[test]
fn events_and_actions() {
    bounded(4096, &Options::default(), "table-limit", |events| ring(1, events));
    let ignoring = |events: usize| format!("ignore {} test(a)", joined(events - 1, ",", |n| format!("e{n}")));
    bounded(4096, &Options::default(), "table-limit", ignoring);
    let acting = |actions: usize| format!("not({})", joined(actions, ";", |n| format!("act(x{n})")));
    bounded(4096, &uncapped(), "table-limit", acting);
}

#[test]
fn cells_of_a_chart() {
    bounded(250, &uncapped(), "table-limit", |states| ring(states, 4000));
}

#[test]
fn cells_of_an_expression_leave_out_the_dead_state() {
    let events = joined(4000, "|", |n| format!("test(e{n})"));
    // The `not` matches nothing, and only names the events.
    let policy = |states: usize| format!("test(e0){{{}}} | not(eps) ; ({events})", states - 1);
    bounded(250, &uncapped(), "table-limit", policy);
}

#[test]
fn failed_assertions_and_warnings_are_capped() {
    let text = format!("test(a) {}", "assert test(a) requires test(a) ".repeat(21));
    let rejection = policy_compiler::compile(&policy_compiler::Source::new(&text), &Options::default()).unwrap_err();
    assert_eq!(rejection.errors().count(), 20);
    assert_eq!(compiled(&(joined(21, " ", |n| format!("let f{n} = eps")) + " eps")).warnings.len(), 20);
}
