//! The code that is generated for random gates says what the compiler's tests' model does, across restarts, and with few
//! slots is full only when it has to be.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::time::Duration;

use fastrand::Rng;

use crate::gate_model::calls::Call;
use crate::gate_model::history::History;
use crate::gate_model::rules::Gate;
use crate::gate_model::seeds;
use crate::scratch_crate::ScratchCrate;

const CALLS: usize = 120;

fn pending(gate: &Gate, history: &History) -> BTreeSet<(String, Option<Duration>, bool)> {
    let mut open = BTreeSet::new();
    for (number, rule) in gate.rules.iter().enumerate() {
        for since in rule.all_keys().iter().filter_map(|key| rule.open_since(&history.calls, key)) {
            let age = history.now - since;
            let is_overdue = rule.within.is_some_and(|window| age > window);
            open.insert((format!("r{number}"), rule.within.map(|_| Duration::from_micros(age)), is_overdue));
        }
    }
    open
}

/// For each call, the lines that may be printed: one for each key that the refusal may name.
fn walk(gate: &Gate, script: &mut String, rng: &mut Rng) -> Vec<Vec<String>> {
    let mut history = History::default();
    let mut step = |_| {
        let call = Call::random(history.now, rng);
        write!(script, "{} {} {}", call.open, call.time, call.name()).unwrap();
        script.extend(call.arguments().iter().map(|(_, value)| format!(" {}", value.trim_matches('"'))));
        script.push('\n');
        let verdicts = match history.refusers(gate, &call).first() {
            None if gate.receives(call.event) => vec!["Ok(())/".to_owned()],
            None => vec!["stray/".to_owned()],
            Some(&number) => {
                let rule = &gate.rules[number];
                let lag = history.now.saturating_sub(call.time);
                let retry = history.retry_after(gate, &call).map(|wait| Duration::from_micros(wait + lag));
                let timed = Call { time: call.time.max(history.now), ..call.clone() };
                let keys = rule.all_keys().into_iter().filter(|key| rule.refuses(&history.calls, &timed, key));
                let spelled = |key: Vec<u8>| key.iter().map(|&value| ["a", "b", "c", ""][usize::from(value)]).collect();
                keys.map(spelled).map(|key: String| format!("r{number} {retry:?}/{key}")).collect()
            }
        };
        history.step(gate, &call);
        verdicts.iter().map(|verdict| format!("{:?} {verdict}", pending(gate, &history))).collect()
    };
    (0..CALLS).map(&mut step).collect()
}

#[test]
fn generated_gates_agree_with_the_model() {
    let scratch = ScratchCrate::new("gates", "2024", &[]);
    let mut calls = String::new();
    let mut expected = Vec::new();
    for seed in seeds(40) {
        let rng = &mut Rng::with_seed(seed);
        let mut gate = Gate::random(rng);
        gate.rules.extend(Gate::random(rng).rules.into_iter().filter(|_| seed % 2 == 0));
        let mut script = String::new();
        expected.push((gate.text(), walk(&gate, &mut script, rng)));
        scratch.write(&format!("src/{seed}.script"), script);
        writeln!(calls, "walk!(\"{seed}.script\", {:?});", crate::lenient(&gate.text())).unwrap();
    }
    let walk = include_str!("gates_crate/walk.rs");
    scratch.write("src/main.rs", format!("#![allow(deprecated)] {walk} fn main() {{ {calls} }}"));
    let printed = scratch.cargo(&["run"]);
    assert_eq!(printed.lines().count(), expected.len() * (CALLS + 1));
    for (found, (text, expected)) in printed.split("gate\n").skip(1).zip(expected) {
        for (at, (found, expected)) in found.lines().zip(expected).enumerate() {
            assert!(expected.iter().any(|line| line == found), "call {at} of {text}gives {found}, not {expected:?}");
        }
    }
    assert!(printed.matches("µs)/").count() > 20 && printed.matches("Ok(())").count() > 1000);
}
