//! Verdicts that are known from elsewhere, and what is said beside them.

use std::fmt::Write;

use policy_compiler::{Embedding, Kind, Lint, Options, Source, compile_embedded, contract};

use crate::lenient;

const ORDER: &str = "with timers in the order of their deadlines";

/// The caveat of a proof, or the whole error.
fn verdict(policy: &str, claim: &str) -> Result<String, String> {
    let text = format!("{policy}\nassert {claim}");
    let compiled = lenient(&text, &[]).map_err(|errors| errors[0].render(&Source::new(&text)))?;
    Ok(compiled.certificate.caveats[0].clone().unwrap_or_default())
}

#[track_caller]
fn fails_with(policy: &str, claim: &str, parts: &[&str]) {
    let error = verdict(policy, claim).unwrap_err();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

const MOTOR: &str = "statechart {
    state running { on halt goto slowing }
    state slowing { after 60ms goto holding }
    state holding { after 30ms act(clamp) goto still }
    state still
}";

#[test]
fn lateness_adds_up() {
    let motor = format!("latency 5ms\n{MOTOR}");
    let within = |limit| format!("test(halt) leads to act(clamp) within {limit}");
    let caveat = format!("tightest bound: at most 100ms; {ORDER}, and a latency of at most 5ms");
    assert_eq!(verdict(&motor, &within("100ms")), Ok(caveat.clone()));
    assert_eq!(verdict(&motor, &within("1h")), Ok(caveat));
    let trace = "trace: halt at 0s, slowing_timeout at 65ms, nothing until 100ms\n";
    fails_with(&motor, &within("99ms"), &[trace, "the tightest bound that holds: at most 100ms"]);
    fails_with(MOTOR, &within("1h"), &["no bound holds", "`latency 5ms`"]);
}

#[test]
fn a_timer_is_never_early() {
    let within = |limit| format!("never act(clamp) after test(halt) within {limit}");
    assert_eq!(verdict(MOTOR, &within("89999us")), Ok(format!("tightest bound: at least 90ms apart; {ORDER}")));
    fails_with(MOTOR, &within("90ms"), &["holding_timeout at 90ms\n"]);
}

#[test]
fn a_proof_says_whether_it_needs_the_order() {
    let policy = "statechart { state a { after 1s as long act(second)  after 100ms as short act(first) } }";
    assert_eq!(verdict(policy, "act(second) requires act(first)").unwrap(), ORDER);
    assert_eq!(verdict(policy, "never act(first) after act(first)").unwrap(), "");
}

#[test]
fn equal_deadlines_fire_in_the_order_of_the_text_and_before_an_event() {
    let policy = "statechart { state a { after 1s as one act(x)  after 1s as two act(y)  on go act(z) } }";
    assert_eq!(verdict(policy, "never act(z) after act(x) until act(y)").unwrap(), ORDER);
    fails_with(policy, "act(x) requires act(y)", &["trace: one at 1s\n"]);
}

#[test]
fn an_every_does_not_drift() {
    let policy = "latency 3ms\nstatechart {
        var n: 0..=9 = 0
        state idle { on go set(n = 0) goto counting }
        state counting { every 10ms if n < 9 set(n = n + 1) else act(done) goto idle }
    }";
    assert!(verdict(policy, "test(go) leads to act(done) within 1s").unwrap().contains("at most 103ms"));
}

#[test]
fn a_named_duration_is_any_length_unless_it_has_a_range() {
    let body = "latency 0s\nstatechart { state a { on go goto b } state b { after backoff act(retry) goto a } }";
    let ranged = format!("duration backoff: 1s..=64s\n{body}");
    fails_with(body, "test(go) leads to act(retry) within 64s", &["[b_timeout in 65s]", "give it a range"]);
    fails_with(body, "never act(retry) after test(go) within 0s", &["no bound holds"]);
    assert!(verdict(&ranged, "test(go) leads to act(retry) within 2min").unwrap().contains("at most 64s"));
    assert!(verdict(&ranged, "never act(retry) after test(go) within 1ms").unwrap().contains("at least 1s apart"));
}

#[test]
fn calls_and_offers_take_no_time() {
    let policy = "param fast: bool\nlatency 1ms\nstatechart {
        state idle { on send goto starting }
        state starting { always call(start_tx) { on started goto sending  on busy act(done) goto idle } }
        state sending { defer send  after 5ms act(done) goto idle  after 2ms as early if fast act(done) goto idle }
    }";
    assert!(verdict(policy, "test(send) leads to act(done) within 1s").unwrap().contains("at most 6ms"));
    let trace = "trace: start(fast = false), send at 0s, start_tx.started at 0s, early at 2ms, nothing until 6ms\n";
    fails_with(policy, "test(send) leads to act(done) within 5ms", &[trace]);
}

fn retrying(stages: &str) -> String {
    format!("statechart {{ state session {{ after 10s as give_up act(report) goto failed  {stages} }} final failed }}")
}

#[test]
fn a_retry_that_restarts_the_limit_starves_it() {
    let policy = retrying("state asking { after 1s goto session }");
    let errors = lenient(&policy, &[Lint::NeverFires]).unwrap_err();
    assert_eq!(
        errors[0].message(),
        "the timer 'give_up' never fires, for 'asking_timeout' always comes first [never_fires]"
    );
    for claim in ["always reachable in(failed) by timers", "eventually act(report)"] {
        fails_with(&policy, claim, &["while timers fire in the order of their deadlines"]);
        assert_eq!(verdict(&retrying("state asking { after 1s goto asking }"), claim).unwrap(), "");
    }
}

#[test]
fn a_way_that_needs_a_late_timer_is_an_error_unless_allowed() {
    let policy = retrying("state asking { after 1s goto pausing } state pausing { after 1s goto session }");
    let claim = "always reachable in(failed) by timers";
    assert_eq!(verdict(&policy, claim).unwrap(), "for some lateness of the timers");
    let errors = lenient(&format!("{policy}\nassert {claim}"), &[Lint::NeverFires]).unwrap_err();
    assert!(errors[0].message().starts_with("this assertion holds only if some timer is late"), "{errors:?}");
    fails_with(&format!("latency 1s\n{policy}"), claim, &["order of their deadlines"]);
}

/// Each process takes up to 10 ms to write its number, and waits before it looks whether that is still there.
fn fischer(processes: usize, wait: &str) -> (String, String) {
    let mut text = format!("duration write: 0ms..=10ms\nstatechart {{ var id: 0..={processes} = 0  parallel all {{");
    let mut pairs = Vec::new();
    for n in 1..=processes {
        writeln!(
            text,
            "state process{n} {{
                state idle{n} {{ on request{n} if id == 0 goto writing{n} }}
                state writing{n} {{ after write set(id = {n}) goto waiting{n} }}
                state waiting{n} {{ after {wait} if id == {n} goto critical{n} else goto idle{n} }}
                state critical{n} {{ on release{n} set(id = 0) goto idle{n} }}
            }}"
        )
        .unwrap();
        pairs.extend((1..n).map(|other| format!("in(critical{other}) and in(critical{n})")));
    }
    (text + "} }", format!("always not ({})", pairs.join(" or ")))
}

#[test]
fn fischers_protocol_excludes_exactly_if_the_wait_is_longer_than_the_write() {
    for processes in 2..=4 {
        let (policy, claim) = fischer(processes, "10001us");
        assert_eq!(verdict(&policy, &claim).unwrap(), ORDER);
        for wait in ["10ms", "9ms"] {
            let (policy, claim) = fischer(processes, wait);
            fails_with(&policy, &claim, &["where the condition is false"]);
        }
    }
}

#[test]
fn the_timers_of_rules_outside_a_proof_fire_in_its_counterexample() {
    let policy = "latency 1ms\nsystem {
        rule door { statechart { state shut { on open goto ajar } state ajar { after 5s act(alarm) goto shut } } }
        rule warm_up { statechart { state cold { after 2s goto warm } state warm { on open } } }
        rule pulse { statechart { state alive { every 3s act(blink) } } }
    }";
    let trace = "trace: cold_timeout at 2s, open at 2s, alive_tick at 3s, alive_tick at 6s, nothing until 7.001s\n";
    fails_with(policy, "test(open) leads to act(alarm) within 5s", &[trace]);
    assert!(verdict(policy, "never act(alarm) before act(blink)").unwrap().contains(ORDER));
    assert!(verdict(policy, "never act(alarm) after test(cold_timeout) within 1s").unwrap().contains("5s apart"));
}

#[test]
fn a_fast_beat_costs_nothing_unless_it_changes_something() {
    let policy = |effect| {
        format!(
            "latency 10us\nstatechart {{
                var lit: bool = false
                state idle {{ on go goto busy }}
                state busy {{ every 1ms as blink {effect}  after 1h as limit act(stop) goto idle }}
            }}"
        )
    };
    let claim = "test(go) leads to act(stop) within 2h";
    assert!(verdict(&policy("act(toggle)"), claim).unwrap().contains("at most 3600000010us"));
    fails_with(&policy("act(toggle)"), "test(go) leads to act(stop) within 1h", &["leaves out the many beats"]);
    fails_with(&policy("set(lit = not lit)"), claim, &["undecided", "these timers multiply: 'blink', 'limit'"]);
}

#[test]
fn no_way_around_a_fallible_action_takes_an_order_that_cannot_happen() {
    let policy = "allow(never_fires)\nlatency 1ms\nstatechart {
        state a { on go goto b }
        state b { after 1s as soon act(save) goto c  after 2s as late goto c }
        state c { after 1s act(done) goto a }
    }";
    let embedding = Embedding { runner: Some(&|action| action == "save"), ..Embedding::default() };
    for claim in ["always reachable in(a)", "test(go) leads to act(done) within 3s"] {
        let source = Source::new(&format!("{policy}\nassert {claim}"));
        let rejection = compile_embedded(&source, &Options::default(), embedding).unwrap_err();
        assert_eq!(*rejection.first().kind(), Kind::Lint(Lint::FallibleStep), "{claim}");
    }
}

#[test]
fn a_deadline_counts_on_no_timer_that_a_contract_can_block() {
    let contract =
        "CONTRACT C { CONTEXT { ENTITIES { n: int } } TRIGGER { clamp } PROHIBITION { FORBID clamp WHEN n > 5 } }";
    let contracts = contract::compile(&Source::new(contract)).unwrap();
    let embedding = Embedding { contracts: Some(&contracts), ..Embedding::default() };
    for body in [MOTOR.to_owned(), format!("system {{ rule motor {{ {MOTOR} }} }}")] {
        let source = Source::new(&format!("latency 5ms\n{body}\nassert test(halt) leads to act(clamp) within 1s"));
        let rejection = compile_embedded(&source, &Options::default(), embedding).unwrap_err();
        assert_eq!(*rejection.first().kind(), Kind::Lint(Lint::BlockableStep), "{body}");
    }
}

#[test]
fn a_ban_counts_on_no_action_that_a_failure_can_delay() {
    let source = Source::new(
        "statechart { state a { on go act(log) act(open) act(show) goto b } state b { after 10s act(close) goto a } }
        assert never act(close) after act(open) within 9s",
    );
    for (fallible, is_proved) in [("log", false), ("open", false), ("show", true), ("close", true)] {
        let can_fail = |action: &str| action == fallible;
        let embedding = Embedding { runner: Some(&can_fail), ..Embedding::default() };
        assert_eq!(compile_embedded(&source, &Options::default(), embedding).is_ok(), is_proved, "{fallible}");
    }
}

#[test]
fn an_event_that_restarts_the_timer_is_named_as_the_cause() {
    let policy =
        "latency 1ms\nstatechart { state a { on go goto b } state b { on kick goto b  after 1s act(x) goto a } }";
    fails_with(policy, "test(go) leads to act(x) within 5s", &["start the timer again and again"]);
}

#[test]
fn a_window_on_what_time_rules_out_is_vacuous() {
    let text =
        retrying("state asking { after 1s act(ask) goto session }") + "assert act(report) leads to act(ask) within 1s";
    let errors = lenient(&text, &[Lint::VacuousAssertion]).unwrap_err();
    assert_eq!(*errors[0].kind(), Kind::Lint(Lint::VacuousAssertion));
}

#[test]
fn the_longest_durations_overflow_nothing() {
    let policy = "latency 213000000d\nstatechart { state a { after 213000000d act(x) goto b } state b { after 213000000d act(y) goto a } }";
    fails_with(policy, "act(x) leads to act(y) within 213000000d", &["assertion failed"]);
    assert!(verdict(policy, "never act(x) after act(x) within 213000000d").is_ok());
}
