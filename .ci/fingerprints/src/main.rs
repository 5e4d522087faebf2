//! `fingerprints RELEASED TODAY KIND...` compares two `policy` commands on policies that it generates in the current
//! folder. Each that the release accepts must keep its fingerprint, and its lock file must open with the same states
//! in the same order. It leaves a sample of them for `.ci/snapshots`, in `released.rs` and `today.rs`.

mod command;
mod flat;
mod kinds;

use std::fmt::Write;
use std::{env, fs};

use command::Policy;
use kinds::{KINDS, Kind};
use serde_json::Value;

const LEAST_ACCEPTED: usize = 100;
/// How many policies of each kind are locked, which starts three processes for each.
const LOCKED: usize = 100;
/// How many of those go through the macro.
const SAMPLED: usize = 20;
const MOST_SHOWN: usize = 5;

/// A policy that the release accepts.
struct Case {
    kind: &'static Kind,
    file: String,
    text: String,
    /// What the release's `policy check --json` says of it.
    chart: Value,
}

impl Case {
    fn lock(&self) -> String {
        format!("{}.lock", self.file)
    }
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [released, today, kinds @ ..] = &arguments[..] else { panic!("usage: fingerprints RELEASED TODAY KIND...") };
    assert!(!kinds.is_empty(), "the release has no kind of policy");
    let released = Policy::new(released);
    let mut today = Policy::new(today);
    let mut changes = Vec::new();
    let mut sample = Vec::new();
    for name in kinds {
        let kind = KINDS.iter().find(|kind| kind.name == name).expect("a kind of policy");
        let cases = accepted(kind, &released);
        println!("{name}: the release accepts {} policies", cases.len());
        assert!(cases.len() >= LEAST_ACCEPTED, "that is too few to compare");

        let records = today.check_leniently(&cases.iter().map(|case| case.file.as_str()).collect::<Vec<_>>());
        for (at, (case, record)) in cases.iter().zip(&records).enumerate() {
            let outcome = same_fingerprint(case, record)
                .and_then(|()| if at < LOCKED { lock_opens(case, &released, &today) } else { Ok(()) });
            changes.extend(outcome.err().map(|change| format!("{}\n{change}\n", case.text)));
        }
        // The names `b` and `B` would become one variant.
        let fit = cases.into_iter().take(LOCKED).filter(|case| !case.text.contains('B'));
        sample.extend(fit.take(SAMPLED));
    }
    changes.sort_by_key(String::len);
    let shortest = changes[..changes.len().min(MOST_SHOWN)].join("\n");
    assert!(changes.is_empty(), "{} policies have changed. The shortest:\n\n{shortest}", changes.len());
    for (file, command) in [("released.rs", &released), ("today.rs", &today)] {
        fs::write(file, walks(&sample, &command.allowed)).expect("the folder is writable");
    }
}

fn accepted(kind: &'static Kind, released: &Policy) -> Vec<Case> {
    let folder = env::current_dir().expect("a current folder");
    let mut cases = Vec::new();
    for seed in 0..kind.seeds {
        let file = format!("{}/{}-{seed}", folder.display(), kind.name);
        let text = (kind.generate)(seed);
        fs::write(&file, &text).expect("the folder is writable");
        cases.push(Case { kind, file, text, chart: Value::Null });
    }
    let records = released.check(&cases.iter().map(|case| case.file.as_str()).collect::<Vec<_>>());
    for (case, mut record) in cases.iter_mut().zip(records) {
        case.chart = record["chart"].take();
    }
    cases.retain(|case| case.chart["fingerprint"].is_string());
    cases
}

fn same_fingerprint(case: &Case, record: &Value) -> Result<(), String> {
    let released = &case.chart["fingerprint"];
    match record.get("chart") {
        None => Err(format!("  is rejected: {}", record["message"])),
        Some(chart) if chart["fingerprint"] == *released => Ok(()),
        Some(chart) => Err(format!("  had the fingerprint {released}, and has {}", chart["fingerprint"])),
    }
}

/// `diff` lists a lock file's states by number, which is how a migration reads a snapshot.
fn lock_opens(case: &Case, released: &Policy, today: &Policy) -> Result<(), String> {
    let lock = case.lock();
    fs::write(&lock, released.output(&["lock", &case.file])?).expect("the folder is writable");
    let states = |command: &Policy| -> Result<Vec<Value>, String> {
        let record: Value =
            serde_json::from_str(&command.output(&["diff", "--json", &lock, &case.file])?).expect("JSON");
        if record["same_fingerprint"] != true {
            return Err("  has another fingerprint than its lock file".to_owned());
        }
        // A system has no such list.
        Ok(record["mapping"].as_array().into_iter().flatten().map(|state| state["old"].clone()).collect())
    };
    let (before, now) = (states(released)?, states(today)?);
    if before == now {
        Ok(())
    } else {
        Err(format!("  had the states {}, and has {}", Value::from(before), Value::from(now)))
    }
}

/// A block with a call of `walk!` for each case.
fn walks(sample: &[Case], allowed: &[String]) -> String {
    let mut calls = String::new();
    for case in sample {
        let start = if case.kind.is_flat { "flat" } else { "composite" };
        let has_guards = case.chart["guards"].as_array().is_some_and(|guards| !guards.is_empty());
        let guards = if has_guards { "guarded" } else { "unguarded" };
        let options = format!("lock = {:?}, allow({})", case.lock(), allowed.join(", "));
        writeln!(calls, "walk!({start} {guards} {:?}, {options});", case.file).expect("a string takes any text");
    }
    format!("{{\n{calls}}}\n")
}
