//! Honest policies at ten times the default caps fit the work budget, up to the largest table.

use policy_compiler::{Chart, Inference};

use crate::support::{AsModel, caps, cases, compiled_with, diff, infer_mapping, joined, ring, through_lock};

#[track_caller]
fn compiles(text: &str, states: usize, events: usize) -> Chart {
    let chart = compiled_with(text, &caps(5120, 2560)).chart();
    assert_eq!((chart.states().len(), chart.events().len()), (states, events));
    chart
}

fn sequence(length: usize) {
    compiles(&joined(length, ";", |n| format!("test(e{})", n % 16)), length + 1, 16);
}

fn dispatcher(events: usize) {
    let branches = joined(events, "|", |n| format!("test(e{n}) ; act(x{n})"));
    compiles(&format!("({branches})*"), events + 1, events);
}

fn guards(rules: usize, free_events: usize) {
    let guard = |n| format!("rule r{n} {{ never test(send{n}) after test(read{n}) until test(approve{n}) }}");
    let proof = |n| format!("assert never test(send{n}) after test(read{n}) until test(approve{n})");
    let (guards, proofs) = (joined(rules, "\n", guard), joined(rules, "\n", proof));
    compiles(
        &format!("rule free {{ {} }} {guards} {proofs}", ring(1, free_events)),
        1 << rules,
        3 * rules + free_events,
    );
}

fn locked(states: usize, events: usize) {
    let new = compiles(&ring(states, events), states, events);
    let old = through_lock(&new);
    assert_eq!(diff(&old, &new).unwrap(), []);
    assert!(infer_mapping(&old, &new).unwrap().into_iter().eq(new.states().map(Inference::Proved)));
}

cases! {
    sequence_by_default: sequence(254);
    sequence_tenfold: sequence(2558);
    chart_by_default: compiles(&ring(256, 39), 256, 39);
    chart_tenfold: compiles(&ring(2560, 39), 2560, 39);
    chart_of_a_million_cells: compiles(&ring(2560, 390), 2560, 390);
    dispatcher_by_default: dispatcher(99);
    dispatcher_tenfold: dispatcher(315);
    dispatcher_of_a_million_cells: dispatcher(999);
    retries_by_default: compiles("test(a){0,85}", 86, 1);
    retries_tenfold: compiles("test(a){0,850}", 851, 1);
    quota_over_many_events: compiles(&format!("rule all {{ {} }} rule quota {{ any{{0,800}} }}", ring(1, 300)), 801, 300);
    window_tenfold: compiles("(test(a)|test(b))* ; test(a) ; (test(a)|test(b)){10}", 2049, 2);
    guards_by_default: guards(8, 16);
    guards_tenfold: guards(11, 16);
    guards_of_a_million_cells: guards(11, 455);
    minimized_rule_tenfold: compiles(&format!("rule all {{ {} }} rule count {{ (any{{2500}})* }}", ring(1, 100)), 2500, 100);
    hundred_assertions_tenfold: compiles(&(ring(2560, 39) + &" assert always reachable test(e1)".repeat(100)), 2560, 39);
    lock_by_default: locked(256, 39);
    lock_tenfold: locked(2560, 39);
    lock_of_a_million_cells: locked(2560, 390);
}

#[test]
fn unrelated_policies_at_the_default_caps_can_be_compared() {
    let [old, new] = [256, 255].map(|states| compiles(&ring(states, 64), states, 64));
    assert_eq!(diff(&old, &new).unwrap(), []);
}
