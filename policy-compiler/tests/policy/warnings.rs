//! Each warning: when it is raised, where it points, and `allow` and `deny`.

use policy_compiler::{Kind, Lint, Options, Severity};

use crate::support::{compiled, diagnostics, lenient, marked, refused, refused_with};

/// A policy that raises only this lint, the text that it marks, and its trace.
fn example(lint: Lint) -> (&'static str, &'static str, Option<&'static [&'static str]>) {
    match lint {
        Lint::MisspelledEvent => ("rule a { test(delete)* } rule b { test(delte) requires test(ok) }", "delte", None),
        Lint::MisspelledState => ("chart { start idle from idle on a goto idel }", "idel", None),
        Lint::NeverHandled => ("rule one { test(a) requires test(a) }", "a", None),
        Lint::OverriddenAction => {
            ("chart { start p state q act(x) from p on a goto q from p on b act(y) goto q }", "y", None)
        }
        Lint::SuspiciousName => ("ignore wipe  test(wipr)", "wipr", None),
        Lint::VacuousAssertion => {
            ("rule r { never test(a) } assert never test(a) after test(a)", "never test(a) after test(a)", None)
        }
        Lint::RestartedTimer => {
            ("statechart { state p { history h goto q state q { after 1s } on a goto h } }", "after 1s", Some(&["a"]))
        }
        Lint::StaleGuard => {
            ("statechart { state p { on a act(x) raise(r) on r if guard(g) } }", "on r if guard(g)", Some(&["a"]))
        }
        Lint::UnreachableState => ("statechart { state p state q { state r } }", "q", None),
        Lint::NoProgress => ("test(a) ; act(x) ; test(b) ; test(c)*", "test", Some(&["a", "b", "c"])),
        Lint::NotAlphabet => ("test(b) ; not(test(a){2})", "not(test(a){2})", Some(&["b", "b"])),
        Lint::NotSingleEvent => ("test(a) ; not(test(a))", "not(test(a))", Some(&["a", "a", "a"])),
        Lint::OverriddenRefusal => (
            "chart { start p from p on fail goto q from any on login, other goto p from q on else refuse }",
            "from q on else refuse",
            Some(&["fail", "login"]),
        ),
        Lint::TrapState => ("not(test(a) ; test(a)+)", "not(test(a) ; test(a)+)", Some(&["a", "a"])),
        Lint::UnusedAction => ("act(x) ; test(a)", "x", None),
        Lint::UnusedGuard => ("guards g  test(a)", "g", None),
        Lint::PartialElse => (
            "rule r { chart { start p from p on a goto q from q on else } } rule s { test(b) }",
            "from q on else",
            None,
        ),
        Lint::PrematureAction => ("test(a) ; act(x)?", "x", None),
        Lint::RepeatedAction => ("test(a){1,2} ; act(x)", "x", Some(&["a", "a"])),
        Lint::RestartedRegion => ("statechart { parallel p { state l { on a goto m state m } state r } }", "m", None),
        Lint::UnusedFragment => ("let spare = eps  test(a)", "spare", None),
        Lint::IdleRule => (
            "events a(n: int), b\nsystem { rule q { never test(b) } rule r { never test(a) after test(b) } }",
            "r",
            None,
        ),
        Lint::KeylessEvent => {
            ("events a(n: int), b(m: int)\nsystem { rule r per n { test(a) requires test(b) } }", "r", None)
        }
        Lint::UnmeetableRule => {
            ("events a(n: int), b\nsystem { rule q { never test(b) } rule r { test(a) requires test(b) } }", "r", None)
        }
        Lint::NeverFires => {
            ("statechart { state p { after 2s as q  after 1s goto p } }", "after 2s as q", Some(&["p_timeout"]))
        }
        Lint::ZeroTimerLoop => ("statechart { state p { after 0s goto p } }", "after 0s goto p", Some(&["p_timeout"])),
        _ => panic!("{lint} has no example"),
    }
}

/// The others need two policies or a macro call, and are tested with those.
fn lints_of_the_text() -> impl Iterator<Item = Lint> {
    let others = [
        Lint::BlockableStep,
        Lint::DerivedSerde,
        Lint::FallibleStep,
        Lint::SurprisingMigration,
        Lint::UncertainMigration,
    ];
    Lint::ALL.iter().copied().filter(move |lint| !others.contains(lint))
}

/// All that a text draws, the warnings that an error would hide included.
pub fn codes(text: &str) -> Vec<&'static str> {
    let mut found = diagnostics(text, &Options::default());
    if found.iter().any(|it| it.severity() == Severity::Error && matches!(it.kind(), Kind::Lint(_))) {
        found.extend(diagnostics(text, &lenient()).into_iter().filter(|it| it.severity() == Severity::Warning));
    }
    found.iter().map(|it| it.kind().code()).collect()
}

#[test]
fn each_lint_has_its_place_trace_and_fix() {
    for lint in lints_of_the_text() {
        let (text, place, trace) = example(lint);
        let [found] = &diagnostics(text, &Options::default())[..] else { panic!("{text}: {:?}", codes(text)) };
        let severity = if lint.is_error_by_default() { Severity::Error } else { Severity::Warning };
        assert_eq!((found.kind(), found.severity()), (&Kind::Lint(lint), severity));
        assert_eq!(marked(text, found)[0], place);
        assert_eq!(found.trace().map(|it| it.join(" ")), trace.map(|it| it.join(" ")), "{text}");
        let way_out = format!("; or, if this is meant, write `allow({lint})`");
        let fix = found.help().unwrap().strip_suffix(&way_out);
        assert_eq!(fix.is_some_and(|fix| !fix.is_empty()), severity == Severity::Error, "{text}");
        assert_eq!(Lint::from_name(lint.name()), Some(lint));
    }
}

#[test]
fn what_marks_a_wrong_result_is_an_error() {
    let errors: Vec<&str> = Lint::ALL.iter().filter(|lint| lint.is_error_by_default()).map(|it| it.name()).collect();
    assert_eq!(
        errors.join(" "),
        "blockable_step derived_serde fallible_step idle_rule keyless_event misspelled_event misspelled_state never_fires not_single_event \
         overridden_action overridden_refusal partial_else premature_action repeated_action restarted_timer \
         stale_guard surprising_migration suspicious_name uncertain_migration unmeetable_rule vacuous_assertion zero_timer_loop"
    );
}

#[test]
fn each_lint_obeys_allow_and_deny() {
    for lint in lints_of_the_text() {
        let (text, ..) = example(lint);
        let mut options = Options::default();
        options.allow.extend(Lint::ALL.iter().filter(|&&other| other != lint));
        assert_eq!(diagnostics(text, &options).len(), 1, "{text}");
        options.allow.insert(lint);
        assert_eq!(diagnostics(text, &options), [], "{text}");
        options.deny.insert(lint);
        refused_with(text, &options, lint.name(), &format!("deny({lint})"));
    }
}

#[test]
fn near_misses_raise_nothing() {
    for text in [
        "test(ping)*",
        "test(a) ; test(b) ; not(any ; any)",
        "ignore i  not(test(a){2})",
        "rule one { not(test(a){2}) } rule two { test(b) }",
        "rule r { chart { start p from p on a goto q from q on else refuse from any on else } } rule s { test(b) }",
        "rule r { chart { start p from p on a, b goto q from q on else } } rule s { test(b) }",
        "system { rule r { statechart { on else state p { on a goto q } state q { on else refuse } } } rule s { test(b) } }",
        "statechart { parallel p { state l { on a within m state m } state r } }",
        "statechart { parallel p { on a goto m state l { state m } state r } }",
        "chart { start wait1 from wait1 on a goto wait2 }",
        "chart { start door_a from door_a on a goto door_b }",
        "chart { start idle from idle on a goto idel from idel on a goto idle }",
        "rule a { test(ping)* } rule b { test(pong)* } rule c { test(get_key) } rule d { test(set_key) }",
        "test(delete) | test(delte)",
        "chart { start p from any on delete, delte }",
        "chart { start p from any on login from p on login from any on stop refuse from p on else refuse }",
    ] {
        assert_eq!(codes(text), [""; 0], "{text}");
    }
}

#[test]
fn every_kind_of_slip_in_a_refused_event_is_found() {
    for typo in ["sendMail", "send-mail", "sned_mail", "send_mall", "send_mai", "send_mails", "ssend_mail"] {
        let text = format!("chart {{ start p from any on send_mail from p on \"{typo}\" refuse }}");
        refused(&text, "misspelled_event", "did you mean 'send_mail'?");
    }
}

#[test]
fn a_not_excludes_an_event_that_except_brings_to_its_rule() {
    assert_eq!(
        codes("rule one { except(b) ; not(test(a){2}) } rule two { test(b) }"),
        ["not_alphabet", "never_handled"]
    );
}

#[test]
fn an_action_is_unused_inside_a_not_or_behind_another_rule() {
    assert!(codes("not(test(a) ; act(x))").contains(&"unused_action"));
    assert_eq!(
        codes("rule one { test(a) ; act(x) } rule two { test(a) requires test(a) }"),
        ["never_handled", "unused_action"]
    );
}

#[test]
fn a_fragment_in_several_rules_is_one_mistake_and_warnings_follow_the_text() {
    let text = "let spare = eps let f = not(test(a)) let other = eps rule one { f } rule two { f }";
    assert_eq!(codes(text), ["not_single_event", "unused_fragment", "unused_fragment"]);
    assert_eq!(compiled("let f = test(a)  test(a)* assert always reachable f").warnings, []);
}

#[test]
fn a_trap_points_at_the_not_that_matches_nothing() {
    let text = "not(any ; any) ; test(a) ; not(any*)";
    assert_eq!(marked(text, &compiled(text).warnings[0]), ["not(any*)"]);
}

#[test]
fn a_slip_in_an_event_that_is_handled_everywhere_is_found() {
    refused("ignore read_file  rule a { never test(send) after test(read_files) }", "misspelled_event", "'read_file'?");
    refused("chart { start p from any on login act(admit) from p on logn act(alarm) }", "misspelled_event", "'login'?");
}

#[test]
fn a_state_that_may_be_meant_is_only_a_warning() {
    let [warning] = &compiled("chart { start packed from packed on a goto picked }").warnings[..] else { panic!() };
    assert_eq!(warning.kind(), &Kind::Lint(Lint::MisspelledState));
    assert_eq!(codes("chart { start idle from idle on a goto idel state idel }"), [""; 0]);
}

#[test]
fn an_else_in_one_state_of_a_statechart_rule_leaves_a_gap_in_the_others() {
    let rule = "rule r { statechart { state p { on a goto q } state q { on else refuse } } }";
    refused(&format!("system {{ {rule} rule s {{ test(b)* }} }}"), "partial_else", "refuses 'b' in state 'p' too");
}

#[test]
fn no_rule_takes_from_outside_what_another_raises() {
    let raiser = "rule one { statechart { state s { on e raise(r) on r act(x) } } }";
    for (lines, other) in [
        ("", "test(r)*"),
        ("events e, r", "test(e) requires test(r)"),
        ("events e, r", "except(r)*"),
        ("events e, r", "statechart { state s { on e raise(r) on r } }"),
    ] {
        refused(&format!("{lines} system {{ {raiser} rule two {{ {other} }} }}"), "name", "takes 'r' from outside");
    }
    // No other rule needs `r` in the `events` line here, so it is listed for the rule that raises it.
    for (lines, other) in [
        ("", "statechart { state s { on e raise(r) on r } }"),
        ("events e, r", "any*"),
        ("events e, r", "chart { start p from any on else }"),
    ] {
        assert_eq!(codes(&format!("{lines} system {{ {raiser} rule two {{ {other} }} }}")), [""; 0], "{other}");
    }
}

#[test]
fn timers_of_no_duration_must_come_to_an_end() {
    let beat = "statechart { state run { on estop goto halt  state a { after 0s act(beat) goto a } } state halt }";
    refused(&format!("{beat} assert always handles estop if in(run)"), "zero_timer_loop", "trace: a_timeout\n");
    refused(&format!("system {{ rule one {{ test(e)* }} rule two {{ {beat} }} }}"), "zero_timer_loop", "'a_timeout'");
    let ring = |last: &str| {
        format!(
            "statechart {{ state p {{ on go goto q }} state q {{ after 0s goto r }} state r {{ after 0ms goto s }}
             state s {{ {last} goto r }} }}"
        )
    };
    let error = refused(&ring("after 0s if guard(g)"), "zero_timer_loop", "the last 2 steps of this trace repeat");
    assert_eq!(error.trace().unwrap().join(" "), "go q_timeout r_timeout s_timeout");
    let counted = "statechart { var n: 0..=3 = 0  state p { after 0s if n < 3 set(n = n + 1) goto p } }";
    for text in [&ring("after 1us"), &ring("on go"), counted] {
        assert_eq!(codes(text), [""; 0], "{text}");
    }
}

#[test]
fn two_words_in_two_rules_are_no_slip() {
    let rules = |last: &str| {
        format!(
            "rule a {{ never test(login) after test(block) until test(unblock) }}
             rule b {{ never test(open) after test(lock) until test({last}) }}"
        )
    };
    assert_eq!(codes(&rules("unlock")), [""; 0]);
    refused(&rules("unblcok"), "misspelled_event", "`events` line");
    refused(&rules("unblocks"), "misspelled_event", "`events` line");
}

#[test]
fn the_row_that_leads_into_a_lockout_does_not_override_it() {
    let chart = |more: &str| {
        format!("chart {{ start p from any on cancel goto cancelled from cancelled on else refuse {more} }}")
    };
    assert_eq!(codes(&chart("")), [""; 0]);
    refused(&chart("state cancelled act(refund)"), "overridden_refusal", "still handles 'cancel'");
    refused(&chart("from any on read"), "overridden_refusal", "still handles 'read'");
}
