//! `policy run` and `policy audit` take the serialized steps of a runner as they are.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::scratch_crate::ScratchCrate;

const DEVICE: &str = include_str!("device/program.rs");

/// What the command says of a log, without the starts and the summary, and then the summary.
fn replay(scratch: &ScratchCrate, command: &str, flags: &str) -> (Vec<Value>, Value) {
    let mut policy = Command::new(env!("CARGO_BIN_EXE_policy"));
    policy.args([command, "radio.policy", "steps.jsonl", "--json"]).args(flags.split_whitespace());
    let output = policy.current_dir(&scratch.root).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let mut lines = json_lines(&String::from_utf8(output.stdout).unwrap());
    let summary = lines.pop().unwrap()["summary"].take();
    lines.retain(|line| line.get("start").is_none());
    (lines, summary)
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn assert_same(steps: &[Value], decisions: &[Value]) {
    for (step, decision) in steps.iter().zip(decisions) {
        for key in ["event", "status", "actions", "active", "guards"] {
            assert_eq!(step[key], decision[key], "{key} of {step} and {decision}");
        }
        let sentence = step["reason"].as_str().unwrap();
        if step["status"] == "refused" {
            let guard = sentence.split_once("since guard '").and_then(|(_, rest)| rest.split('\'').next());
            assert_eq!(decision["refusal_guard"].as_str(), guard, "{step}");
        }
    }
    assert_eq!(steps.len(), decisions.len());
}

#[test]
fn a_log_of_steps_replays_as_it_is() {
    let scratch = ScratchCrate::new("device", "2024", &["serde"]);
    let manifest = fs::read_to_string(scratch.root.join("Cargo.toml")).unwrap();
    scratch.write("Cargo.toml", manifest + "serde_json = '1'\nfastrand = '2'\n");
    scratch.write("radio.policy", include_str!("device/radio.policy"));
    scratch.write("src/main.rs", DEVICE);
    let log = scratch.cargo(&["run"]);
    let steps = json_lines(&log);
    for event in ["start_tx.busy", "send.kept", "up_tick", "sending_timeout"] {
        assert!(steps.iter().any(|step| step["event"] == event), "{event}");
    }

    scratch.write("steps.jsonl", &log);
    let (decisions, summary) = replay(&scratch, "run", "--key-column device --recorded-timers");
    assert_same(&steps, &decisions);
    assert_eq!((&summary["never_taken"], &summary["doubts"]), (&json!([]), &Value::Null));
    let (findings, _) = replay(&scratch, "audit", "--key-column device --recorded-timers");
    assert_eq!(findings.len(), 4, "each device has a refusal");
    for finding in findings {
        let first = steps.iter().position(|step| step["device"] == finding["key"] && step["status"] == "refused");
        assert_eq!(finding["line"], first.unwrap() + 1);
    }

    // One device with no flag at all. It is polled late, so only its rows say when a timer fired.
    let own: Vec<Value> = steps.into_iter().filter(|step| step["device"] == "1").collect();
    scratch.write("steps.jsonl", own.iter().map(|step| step.to_string() + "\n").collect::<String>());
    let (decisions, summary) = replay(&scratch, "run", "");
    assert_same(&own, &decisions);
    assert_eq!(summary["doubts"], Value::Null);
}
