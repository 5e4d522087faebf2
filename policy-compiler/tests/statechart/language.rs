//! What the random statecharts do not show: mistakes in the text, warnings, and what is said beside "proved".

use crate::support::{AsModel, cases, chart, compiled, diagnostics, event_names, marked, refused};

fn inside(items: &str) -> String {
    format!("statechart {{ {items} }}")
}

/// The first error points at `place`, and its report says so.
#[track_caller]
pub fn wrong(text: &str, place: &str, says: &str) {
    let text = if text.contains("statechart") { text.to_owned() } else { inside(text) };
    let source = policy_compiler::Source::new(&text);
    let error = policy_compiler::compile(&source, &policy_compiler::Options::default()).unwrap_err();
    assert_eq!(marked(&text, error.first())[0], place);
    assert!(error.first().render(&source).contains(says), "{}", error.first().render(&source));
}

/// Where the warnings of that name point.
fn warned(items: &str, lint: &str) -> Vec<String> {
    let text = inside(items);
    let warnings = diagnostics(&text, &policy_compiler::Options::default())
        .into_iter()
        .filter(|warning| warning.kind().code() == lint);
    warnings.map(|warning| marked(&text, &warning)[0].to_owned()).collect()
}

cases! {
    timer_outside_every_state: wrong("after 1s state a", "after", "needs a state around it");
    history_outside_every_state: wrong("deep history h goto a state a", "deep", "needs a state around it");
    exit_outside_every_state: wrong("exit act(x) state a", "exit", "needs a state around it");
    start_in_a_parallel: wrong("parallel p { start a state a }", "start", "all its regions start");
    row_in_a_final: wrong("final f { on e }", "on", "cannot hold `on`");
    child_in_a_final: wrong("final f { state a }", "state", "cannot hold `state`");
    final_as_a_region: wrong("parallel p { final f }", "final", "cannot be a region");
    one_name_at_two_depths: wrong("state a { state b } state b", "b", "in the whole statechart");
    start_elsewhere: wrong("state a { start b state c } state b", "b", "not a state inside 'a'");
    history_of_itself: wrong("state a { history h goto h state b }", "h", "not a state inside 'a'");
    history_is_never_active: wrong("state a { history h goto b state b on e if in(h) }", "h", "never active");
    targets_in_one_region: wrong("state a { on e goto a, b } state b", "b", "cannot be entered together");
    done_without_a_final: wrong("state a { state b } on done(a)", "a", "is never done");
    done_with_an_endless_region: wrong("parallel p { state a { final f } state b } on done(p)", "p", "is never done");
    refusing_a_raised_event: wrong("state a { on e raise(r) on r refuse }", "refuse", "only for events from outside");
    refusing_a_timer: wrong("state a { after 1s refuse }", "refuse", "only for events from outside");
    raising_a_timer: wrong("state a { after 1s as t on e raise(t) }", "t", "nothing may raise it");
    no_duration_before_an_effect: wrong("state a { after act(x) }", "act", "expected a duration");
    half_a_microsecond: wrong("state a { after 1.0000005s }", "1.0000005s", "no whole number of microseconds");
    too_many_days: wrong("state a { after 213503982.5d }", "213503982.5d", "too long");
    no_duration_before_within: wrong("state a { after within a }", "within", "expected a duration");
    unknown_unit: wrong("state a { after 5m }", "m", "`2min`");
    first_value_out_of_range: wrong("var n: 1..=3 = 0 state a", "0", "outside its range");
    setting_no_variable: wrong("state a { on e set(n = 1) }", "n", "or add the variable");
    number_for_a_boolean: wrong("var b: bool = false state a { on e set(b = 1) }", "1", "a condition belongs here");
    remainder_by_a_variable: wrong("var n: 1..=3 = 1 state a { on e if 4 % n == 0 }", "n", "positive literal");
    remainder_by_zero: wrong("state a { on e if 4 % 0 == 0 }", "0", "positive literal");
    minus_before_a_remainder: wrong("var n: 0..=3 = 1 state a { on e if -n % 4 == 3 }", "-n % 4", "before or after");
    minus_before_a_sums_remainder: wrong("state a { on e if -(1 + 2) % 4 == 3 }", "-(1 + 2) % 4", "before or after");
    guard_between_steps: wrong("statechart { state a { on e if guard(g) } } assert always guard(g)", "guard(g)", "between steps");
    unlisted_event: wrong("events e statechart { state a { on e on f } }", "f", "not in the `events` line");
    two_unnamed_timers: refused(&inside("state a { after 1s after 2s }"), "name", "both called 'a_timeout'");
}

#[test]
fn no_property_may_name_a_raised_event_even_if_it_is_listed() {
    for events in ["", "events e", "events e, r"] {
        for property in ["never test(r)", "always handles r", "always reachable act(x) by r", "test(r) ensures true"] {
            let text = format!("{events} statechart {{ state a {{ on e raise(r) on r act(x) }} }} assert {property}");
            wrong(&text, "r", "no property may name it");
        }
    }
}

#[test]
fn arithmetic_is_exact_and_a_remainder_is_never_negative() {
    let facts = [
        "-1 % 4 == 3",
        "(-n) % 4 == 1",
        "-(n % 4) == -3",
        "-n + 5 % 4 == -2",
        "n - 2 - 1 == 0",
        "n + 4294967295 > 4294967295",
    ];
    for fact in facts {
        compiled(&format!("statechart {{ var n: 0..=3 = 3 state a }} assert always {fact}"));
    }
}

#[test]
fn only_listed_events_and_timers_come_from_outside() {
    let text = inside("state a { after 1s on e raise(r) goto f on r on done(a) final f }");
    assert_eq!(event_names(&chart(&text)), ["a_timeout", "e"]);
    assert_eq!(event_names(&chart(&format!("events e, r {text}"))), ["a_timeout", "e", "r"]);
}

#[test]
fn a_guard_is_stale_only_after_an_action_of_its_step() {
    let stale = |items| warned(items, "stale_guard");
    assert_eq!(stale("state a { on e act(x) raise(r) on r if guard(g) }"), ["on r if guard(g)"]);
    assert_eq!(stale("state a { exit act(x) on e goto b } state b { always if guard(g) goto a }").len(), 1);
    assert_eq!(stale("state a { on e raise(r) on r if guard(g) act(x) }"), [""; 0]);
    assert_eq!(stale("state a { on e act(x) raise(r) on r if in(a) or guard(g) }"), [""; 0]);
}

#[test]
fn a_timer_is_restarted_only_by_a_history_that_remembers_its_state() {
    let restarted = |back: &str| {
        let items = format!(
            "state on {{ history h goto a on pause goto off state a {{ after 1s }} }} state off {{ on go goto {back} }}"
        );
        warned(&items, "restarted_timer")
    };
    assert_eq!((restarted("h"), restarted("a")), (vec!["after 1s".to_owned()], vec![]));
}

#[test]
fn a_timer_that_is_the_only_way_out_loses_no_time() {
    let items = "state on { history h goto a state a { after 1s goto off } } state off { on retry goto h }";
    assert_eq!(warned(items, "restarted_timer"), [""; 0]);
    let two = items.replace("after 1s", "after 2s as late after 1s");
    assert_eq!(warned(&two, "restarted_timer"), ["after 2s as late"]);
}

#[test]
fn a_periodic_timer_is_no_deadline() {
    let items = "state on { history h goto a on pause goto off state a { after 1s act(tick) goto a } }
                 state off { on go goto h }";
    assert_eq!(warned(items, "restarted_timer"), [""; 0]);
    let ending = items.replace("act(tick) goto a", "if guard(g) goto a else goto off");
    assert_eq!(warned(&ending, "restarted_timer").len(), 1);
}

#[test]
fn a_refusal_is_overridden_only_where_a_step_gets_past_it() {
    let leaks = |items: &str| warned(items, "overridden_refusal").len();
    for items in [
        "on e state a { on else refuse }",
        "on e act(x) goto b state a state b { on else refuse }",
        "on e goto b state a state b { entry act(x) on else refuse }",
        "on e goto b state a state p { exit act(x) state b { on else refuse } }",
        "state p { on e state q { state a { on else if guard(g) refuse } } }",
        "on e state a { on e if guard(g) on else refuse }",
        "parallel p { on e state a { on else refuse } state b { on e } }",
    ] {
        assert_eq!(leaks(items), 1, "{items}");
    }
    for items in [
        "on e state a { on e refuse on else refuse }",
        "on e state a { on e on else refuse }",
        "on e refuse state a { on else refuse }",
        "on e if in(b) state a { on else refuse on f goto b } state b",
        "on e state a { on else }",
        "on e goto b state a state b { on else refuse }",
        "on r state a { on f raise(r) on else refuse }",
        "state p { after 1s state a { on f on else refuse } }",
        "parallel p { on e state a { on e on else refuse } state b }",
    ] {
        assert_eq!(leaks(items), 0, "{items}");
    }
}

#[test]
fn only_the_outermost_state_that_no_run_enters_is_unreachable() {
    let items = "state a { on e goto b } state b { always goto a } state c { state d }";
    assert_eq!(warned(items, "unreachable_state"), ["c"]);
}

#[test]
fn a_row_for_a_timer_that_cannot_run_there_is_never_handled() {
    let distant = |items| warned(items, "never_handled");
    assert_eq!(distant("state a { after 1s as stop goto b } state b { on stop goto a }"), ["stop"]);
    assert_eq!(distant("on t state a { after 1s as t if false state b { on t } }"), [""; 0]);
    assert_eq!(distant("parallel p { state a { after 1s as t } state b { on t } }"), [""; 0]);
}

#[test]
fn a_proof_that_chose_answers_durations_or_outcomes_says_so() {
    let caveat = |row: &str| {
        let text = format!("statechart {{ state a {{ {row} act(x) goto a }} }} assert always reachable act(x)");
        compiled(&text).certificate.caveats.remove(0).unwrap_or_default()
    };
    assert!(caveat("on e if guard(g)").contains("guards") && caveat("after pause").contains("durations"));
    assert_eq!(caveat("on e"), "");
    let calling =
        compiled("statechart { state a { on e call(c) { on ok act(x)  on no } } } assert always reachable act(x)");
    assert_eq!(calling.certificate.caveats, [Some("for some outcomes of the calls".to_owned())]);
}

#[test]
fn a_duration_may_be_days_or_have_a_fraction() {
    for (written, printed) in
        [("7d", "7d"), ("48h", "2d"), ("0.5d", "12h"), ("1.5s", "1500ms"), ("2.50min", "150s"), ("0.000001s", "1us")]
    {
        let source = policy_compiler::Source::new(&format!("statechart {{ state a {{ after {written} goto a }} }}"));
        let chart = policy_compiler::compile(&source, &policy_compiler::Options::default()).unwrap().chart();
        assert_eq!(chart.timers()[0].delay.to_string(), printed);
    }
}
