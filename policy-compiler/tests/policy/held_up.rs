//! Proofs that rest on a step which a contract can block, or a fallible action can hold up.

use policy_compiler::{Embedding, Lint, Options, Source, compile_embedded, contract};

use crate::runner_model::Program;
use crate::support::{joined, marked};

fn runner(gated: &[&'static str], fallible: &[&'static str]) -> Program {
    Program { gated: gated.to_vec(), fallible: fallible.to_vec(), has_runner: true }
}

fn allowing() -> Options {
    let mut options = Options::default();
    options.allow.extend([Lint::BlockableStep, Lint::FallibleStep]);
    options
}

/// The code and the trace of each error.
fn errors(text: &str, program: &Program) -> Vec<String> {
    let rejection = program.compile(text, &Options::default()).err();
    let errors = rejection.iter().flat_map(policy_compiler::Rejection::errors);
    errors.map(|error| format!("{}: {}", error.kind().code(), error.trace().expect(text).join(" "))).collect()
}

fn caveat(text: &str, program: &Program) -> Option<String> {
    program.compile(text, &allowing()).unwrap().certificate.caveats.remove(0)
}

const MOTOR: &str = "statechart {
    state run { entry act(motor_on) on report act(log) on estop goto off exit act(motor_off) }
    state off { on inspect act(note) }
} assert always handles estop if in(run)";

#[test]
fn a_failure_holds_up_its_own_step_and_the_next() {
    assert_eq!(errors(MOTOR, &runner(&[], &["log"])), ["fallible_step: report"]);
    assert_eq!(errors(MOTOR, &runner(&[], &["motor_on"])), ["fallible_step: "]);
    assert_eq!(errors(MOTOR, &runner(&[], &["motor_off"])), ["fallible_step: estop"]);
    assert_eq!(caveat(MOTOR, &runner(&[], &["note"])), None);
}

#[test]
fn a_block_holds_up_only_its_own_step() {
    assert_eq!(errors(MOTOR, &runner(&["motor_off"], &[])), ["blockable_step: estop"]);
    assert_eq!(caveat(MOTOR, &runner(&["log", "motor_on", "note"], &[])), None);
}

#[test]
fn each_cause_has_its_own_error_and_is_said_when_allowed() {
    let program = runner(&["motor_off"], &["log", "motor_on", "note"]);
    assert_eq!(errors(MOTOR, &program), ["blockable_step: estop", "fallible_step: "]);
    assert_eq!(errors(&format!("allow(blockable_step) {MOTOR}"), &program), ["fallible_step: "]);
    assert_eq!(
        program.compile(MOTOR, &allowing()).unwrap().certificate.proved(),
        ["always handles estop if in(run) (unless the contract blocks 'motor_off'; unless 'motor_on' or 'log' fails)"]
    );
    let rejection = program.compile(MOTOR, &Options::default()).unwrap_err();
    assert_eq!(marked(MOTOR, rejection.first()), ["always handles estop if in(run)"]);
}

#[test]
fn a_caveat_says_when_it_names_only_some_actions() {
    let actions = ["a", "b", "c", "d", "e", "f"];
    let rows = joined(6, " ", |at| format!("on go{at} act({})", actions[at]));
    let text = format!("statechart {{ state p {{ on stop {rows} }} }} assert always handles stop");
    assert_eq!(
        caveat(&text, &runner(&[], &actions)).unwrap(),
        "unless 'a' or 'b' or 'c' or 'd' or another action fails"
    );
}

#[test]
fn one_way_without_a_risk_is_enough() {
    let text = "chart { start busy  from busy on one act(x) goto idle  from busy on two act(y) goto idle }
        assert always reachable in(idle)";
    assert_eq!(caveat(text, &runner(&["x"], &[])), None);
    assert_eq!(caveat(text, &runner(&[], &["y"])), None);
    assert_eq!(errors(text, &runner(&["x"], &["y"])), ["blockable_step: one"]);
    assert_eq!(errors(&format!("{text} by two"), &runner(&["y"], &[])), ["blockable_step: two"]);
}

#[test]
fn an_obligation_is_held_up_only_while_it_is_open() {
    let text =
        "statechart { state p { on order act(charge) act(ship) act(log) } } assert test(order) leads to act(ship)";
    assert_eq!(errors(text, &runner(&[], &["charge"])), ["fallible_step: order"]);
    assert_eq!(errors(text, &runner(&[], &["ship"])), ["fallible_step: order"]);
    assert_eq!(caveat(text, &runner(&["ship"], &["log"])), None);
    let text = "(test(order) ; test(pay) ; act(ship))* assert test(order) leads to act(ship)";
    assert_eq!(errors(text, &runner(&["ship"], &[])), ["blockable_step: order pay"]);
}

#[test]
fn a_blocked_timer_holds_up_a_runner_and_not_a_bare_machine() {
    let beacon = "statechart { state p { after 1s as beat act(send) goto p  on go } }";
    let system = format!("system {{ rule beacon {{ {beacon} }} rule door {{ test(stop)* }} }}");
    for text in [
        format!("{beacon} assert always handles go"),
        format!("{system} assert always handles stop"),
        format!("{system} assert always reachable test(stop)"),
        format!("{system} assert test(go) leads to test(stop)").replace("test(stop)*", "(test(go) ; test(stop))*"),
    ] {
        let program = runner(&["send"], &[]);
        let [error] = &errors(&text, &program)[..] else { panic!("{text}") };
        assert!(error.starts_with("blockable_step") && error.ends_with("beat"), "{text}: {error}");
        assert_eq!(errors(&text, &Program { has_runner: false, ..program }), [""; 0], "{text}");
    }
}

#[test]
fn a_rule_that_shares_no_event_can_hold_up_a_system() {
    let rules = joined(300, " ", |at| format!("rule r{at} {{ (test(open{at}) ; test(close{at}) ; act(note))* }}"));
    let text = format!(
        "system {{ {rules} rule door {{ test(stop)* }} rule diary {{ (test(tick) ; act(log))* }} }}
        assert always handles stop  assert always reachable test(stop)"
    );
    assert_eq!(errors(&text, &runner(&["note"], &["log"])), ["fallible_step: tick"; 2]);
    assert_eq!(errors(&text, &runner(&["note", "log"], &[])), [""; 0]);
}

#[test]
fn a_risk_that_is_too_hard_to_decide_is_never_a_plain_proof() {
    let keys = joined(24, " ", |at| format!("rule r{at} {{ never test(open) before test(key{at}) }}"));
    let text = format!(
        "system {{ {keys} rule door {{ test(stop)* }} rule diary {{ (test(open) ; act(log))* }} }} assert always handles stop"
    );
    let program = runner(&[], &["log"]);
    let rejection = program.compile(&text, &Options::default()).unwrap_err();
    assert_eq!(rejection.first().message(), "the search for `fallible_step` was cut short: it exceeds its work budget");
    assert_eq!(caveat(&text, &program).unwrap(), "unless an action fails");
}

#[test]
fn only_an_enforced_clause_that_can_be_violated_blocks() {
    for (mode, trigger, rest, blocks) in [
        ("", "x", "PROHIBITION { FORBID x }", true),
        ("", "x", "GUARANTEE { ENSURE x WHEN n > 0 }", true),
        ("", "x WHEN f > 0", "GUARANTEE { ENSURE x }", true),
        ("", "x WHEN n > 0", "GUARANTEE { ENSURE x }", false),
        ("", "x", "OBSERVABILITY { LOG \"seen\" ON x }", false),
        ("ENFORCEMENT_MODE: advisory", "x", "PROHIBITION { FORBID x }", false),
        ("ENFORCEMENT_MODE: audit", "x", "PROHIBITION { FORBID x }", false),
    ] {
        let text = format!(
            "CONTRACT C {{ {mode} CONTEXT {{ ENTITIES {{ n: int  f: float }} }} TRIGGER {{ {trigger} }} {rest} }}"
        );
        let contracts = contract::compile(&Source::new(&text)).expect(&text);
        let policy = Source::new("(test(a) ; act(x))* assert always handles a");
        let embedding = Embedding { contracts: Some(&contracts), ..Embedding::default() };
        assert_eq!(compile_embedded(&policy, &Options::default(), embedding).is_err(), blocks, "{text}");
    }
}

#[test]
fn progress_rests_on_no_step_at_risk() {
    let progress = |text, program| Program::compile(&program, text, &Options::default()).unwrap().certificate.progress;
    let text = "test(a) ; act(x) ; (test(b) ; act(y) | test(c) ; act(z) ; (test(c) ; act(z))*)";
    assert!(progress(text, runner(&["y"], &[])));
    assert!(progress(text, runner(&[], &["z"])));
    assert!(!progress(text, runner(&["y"], &["z"])));
    assert!(!progress(text, runner(&["x"], &[])));
    assert!(!progress("statechart { state p { entry act(x) on a act(y) } }", runner(&[], &["x"])));
}

#[test]
fn a_future_that_a_proof_rests_on_is_said_and_is_no_error() {
    let compile = |text: &str, options: &Options, fallible: &[&str], awaiting: &[&str]| {
        let can_fail = |action: &str| fallible.contains(&action);
        let awaits = |action: &str| awaiting.contains(&action);
        let embedding = Embedding { contracts: None, runner: Some(&can_fail), awaits: Some(&awaits) };
        compile_embedded(&Source::new(text), options, embedding).unwrap().certificate
    };
    let said = |text: &str, fallible: &[&str], awaiting: &[&str]| {
        compile(text, &Options::default(), fallible, awaiting).caveats.remove(0)
    };
    assert_eq!(said(MOTOR, &[], &["log", "note"]).unwrap(), "unless the future of 'log' is dropped");
    assert_eq!(said(MOTOR, &[], &["note"]), None);
    assert_eq!(
        compile(MOTOR, &allowing(), &["log"], &["log"]).caveats[0].as_deref(),
        Some("unless 'log' fails; unless the future of 'log' is dropped")
    );
    assert!(compile(MOTOR, &Options::default(), &[], &["motor_on"]).progress);

    let owed = "(test(order) ; act(charge) ; test(paid) ; act(ship))* assert test(order) leads to act(ship)";
    assert!(said(owed, &[], &["charge"]).unwrap().ends_with("unless the future of 'charge' is dropped"));
    let two_ways =
        "chart { start p from p on a act(x) goto q from p on b act(y) goto q } assert always reachable in(q)";
    assert_eq!(said(two_ways, &[], &["y"]), None);
    assert_eq!(said(two_ways, &["x"], &["y"]).unwrap(), "unless the future of an action is dropped");
}
