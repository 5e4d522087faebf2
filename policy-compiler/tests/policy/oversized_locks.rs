//! Lock files far past a limit, and charts too large to compare, are refused.

use std::io::{Read, repeat};

use policy_compiler::{Chart, Lock, Overrides, Source, migration};

use crate::support::{
    AsModel, chart, compiled_with, diff, infer_mapping, joined, model, on_small_stack, ring, uncapped,
};

const MIB: usize = 1 << 20;
const HEADER: &str = "format: policy-lock/1\nstart: q0\nstate_names: authored\nstates:\n";

fn refuses(lock: &Source, says: &str) {
    on_small_stack(|| {
        let report = Lock::new(model("test(a)")).check(lock).unwrap_err().render(lock);
        assert!(report.contains(says), "{report:.2000}");
    });
}

/// `start`, then `piece` until the file is nearly as large as a file may be.
fn filled(start: &str, piece: &str) -> Source {
    let text = start.to_owned() + &piece.repeat(55 * MIB / piece.len());
    Source::read("big.lock", text.as_bytes()).unwrap()
}

fn large(text: &str) -> Chart {
    compiled_with(text, &uncapped()).chart()
}

#[test]
fn endless_file() {
    refuses(&Source::read("big.lock", repeat(b'a')).unwrap(), "larger than 64 MiB");
    let largest = Source::read("big.lock", repeat(b'a').take(64 << 20)).unwrap();
    refuses(&largest, "not a policy's lock file");
}

#[test]
fn empty_lines() {
    refuses(&filled("", "\r\n"), "not a policy's lock file");
}

#[test]
fn many_mappings() {
    refuses(&filled("events:\n", "- a: b\n"), "not a policy's lock file");
}

#[test]
fn many_events() {
    refuses(&filled("events:\n", "- a\n"), "not a policy's lock file");
}

#[test]
fn many_states() {
    let state = "- q0:\n    accepting: true\n    transitions: {}\n";
    refuses(&filled(&format!("events: []\n{HEADER}"), state), "not a policy's lock file");
}

#[test]
fn many_transitions() {
    let start = format!("events:\n- a\n{HEADER}- q0:\n    accepting: true\n    transitions:\n");
    refuses(&filled(&start, "      a: q0\n"), "not a policy's lock file");
}

#[test]
fn many_cells() {
    let events = joined(4096, "", |n| format!("- e{n:04}\n"));
    let row = joined(4096, "", |n| format!("      e{n:04}: q0\n"));
    let states = joined(800, "", |n| format!("- q{n:03}:\n    accepting: true\n    transitions:\n{row}"));
    refuses(&Source::new(&format!("events:\n{events}{HEADER}{states}")), "not a policy's lock file");
}

#[test]
fn flaw_at_the_end_of_the_largest_table() {
    let events = joined(1000, "", |n| format!("- e{n:03}\n"));
    let row = |to: usize| joined(1000, "", |n| format!("      e{n:03}:\n        action: x\n        goto: q{to:03}\n"));
    let states =
        joined(1000, "", |n| format!("- q{n:03}:\n    accepting: true\n    transitions:\n{}", row((n + 1) % 1000)));
    let text = format!("events:\n{events}{HEADER}{states}").replacen("start: q0", "start: q000", 1);
    let at = text.rfind("true").unwrap();
    refuses(&Source::new(&format!("{}True{}", &text[..at], &text[at + 4..])), "line 3001004 col 1");
}

#[test]
fn one_long_name() {
    for piece in ["n", "''", "\\u{0}"] {
        let name = piece.repeat(55 * MIB / piece.len());
        let text = format!("events:\n- '{name}'\n{HEADER}- q0:\n    accepting: true\n    transitions: {{}}\n");
        refuses(&Source::new(&text), "not a policy's lock file");
    }
}

#[test]
fn too_many_pairs_to_compare() {
    let error = diff(&large(&ring(5000, 1)), &large(&ring(4999, 1))).unwrap_err();
    assert!(error.message().contains("too large and too different"), "{error}");
}

#[test]
fn too_many_steps_to_migrate() {
    let error = infer_mapping(&large(&ring(500, 200)), &large(&ring(499, 200))).unwrap_err();
    assert!(error.message().contains("too large and too different"), "{error}");
}

#[test]
fn long_names_in_a_difference() {
    let name = "n".repeat(50_000);
    // Both handle `z` only after a whole number of their rounds, which first coincide after 89,700 events.
    let rounds =
        |length: usize, action: &str| large(&format!("(except(z){{{length}}})+ ; test(z) ; {action} | test({name})"));
    let error = diff(&rounds(300, "act(x)"), &rounds(299, "act(y)")).unwrap_err();
    assert!(error.message().contains("too large and too different"), "{error}");
}

#[test]
fn many_doubtful_states() {
    let old = large(&format!("test({}){{30000}}", "n".repeat(80)));
    let error = migration(&old.model(), &chart("test(a)"), &Overrides::default(), &policy_compiler::Options::default())
        .unwrap_err();
    assert!(error.message().contains("30000 saved states"), "{error}");
}

#[test]
fn a_lock_too_large_to_compare_is_still_said_not_to_match() {
    let lock = Source::new(&large(&ring(300, 100)).model().manifest());
    let error = Lock::new(large(&ring(299, 100)).model()).check(&lock).unwrap_err();
    assert!(error.message().contains("no longer matches") && error.notes()[0].contains("too large"), "{error:?}");
}
