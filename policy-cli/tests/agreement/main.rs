//! The command agrees with the code that the macros generate. This file compares `contract!` and `policy eval`.

mod device;
mod generate;
mod imported;
#[path = "../../../tests/scratch/scratch_crate.rs"]
mod scratch_crate;

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use policy_compiler::Source;
use policy_compiler::contract::{self, Field, Value};
use policy_tools::contract::evaluate;
use serde_json::json;

use crate::generate::{ACTIONS, Facts};
use crate::scratch_crate::ScratchCrate;

/// Prints an outcome a line, for each of `FACTS` and each action.
const REPORT: &str = r#"
macro_rules! report { () => { pub fn report() {
    for &([i, j], [x, y], s, flag) in crate::FACTS {
        let facts = Facts { e: entities::E { i, x: f64::from_bits(x), s }, j, y: f64::from_bits(y), flag };
        for outcome in Trigger::ALL.map(|trigger| check(trigger, &facts)) {
            let violations: Vec<_> = outcome.violations().map(|it| (it.contract, it.clause, it.source, it.mode.name())).collect();
            println!("{:?}", (outcome.permitted(), violations, outcome.logs().collect::<Vec<_>>()));
        }
    }
}}}"#;

fn by_command(folder: &Path, file: &str, action: &str, facts_file: &str) -> String {
    let mut policy = Command::new(env!("CARGO_BIN_EXE_policy"));
    policy.args(["eval", file, "--json", "--action", action, "--facts", facts_file]).current_dir(folder);
    let output = policy.output().unwrap();
    let record: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let list = |key: &str| record[key].as_array().unwrap().iter();
    let violations = list("violations").map(|it| {
        let text = |key: &str| it[key].as_str();
        (text("contract").unwrap(), text("clause").unwrap(), text("source"), text("mode").unwrap())
    });
    let logs: Vec<_> = list("logs").map(|it| it.as_str().unwrap()).collect();
    assert_eq!(record["permitted"], output.status.success());
    format!("{:?}", (output.status.success(), violations.collect::<Vec<_>>(), logs))
}

/// JSON has no NaN or infinity, so those go to the function that the command calls.
fn by_library(source: &str, action: &str, facts: &Facts) -> String {
    let contracts = contract::compile(&Source::new(source)).unwrap();
    let value = |field: &Field| match field.name.as_str() {
        "i" => Value::Int(facts.ints[0]),
        "j" => Value::Int(facts.ints[1]),
        "x" => Value::Float(facts.floats[0]),
        "y" => Value::Float(facts.floats[1]),
        "s" => Value::String(facts.string.into()),
        _ => Value::Bool(facts.flag),
    };
    let outcome = evaluate(&contracts, action, &contracts.fields.iter().map(value).collect::<Vec<_>>()).unwrap();
    let violations = outcome.violations.iter().map(|(of, it)| (&of.name, &it.text, &it.source, of.mode.name()));
    let logs: Vec<_> = outcome.logs.iter().map(|(_, log)| &log.message).collect();
    format!("{:?}", (outcome.permitted(), violations.collect::<Vec<_>>(), logs))
}

#[test]
fn on_random_contracts_and_facts() {
    let mut random = fastrand::Rng::with_seed(6);
    let sources: Vec<String> = (0..30).map(|_| generate::source(&mut random)).collect();
    let cases: Vec<Facts> = (0..20).map(|_| generate::facts(&mut random)).collect();

    let scratch = ScratchCrate::new("agreement", "2024", &[]);
    let rows: Vec<_> = cases.iter().map(|it| (it.ints, it.floats.map(f64::to_bits), it.string, it.flag)).collect();
    let mut program = format!("{REPORT} const FACTS: &[([i64; 2], [u64; 2], &str, bool)] = &{rows:?}; fn main() {{");
    for (number, source) in sources.iter().enumerate() {
        scratch.write(&format!("{number}.contract"), source);
        let call = format!("fsm::contract!(file = \"{number}.contract\");");
        writeln!(program, "{{ mod contracts {{ {call} report!(); }} contracts::report(); }}").unwrap();
    }
    scratch.write("src/main.rs", program + "}");
    let printed = scratch.cargo(&["run"]);
    assert!(printed.contains("(true, [], ") && printed.contains("(true, [(") && printed.contains("(false, "));

    let mut generated = printed.lines();
    for (number, source) in sources.iter().enumerate() {
        for (facts, row) in cases.iter().zip(&rows) {
            let Facts { ints, floats, string, flag } = facts;
            let entity = json!({ "i": ints[0], "x": floats[0], "s": string });
            scratch.write("facts.json", json!({ "E": entity, "j": ints[1], "y": floats[1], "flag": flag }).to_string());
            for action in ACTIONS {
                let evaluated = if floats.iter().all(|float| float.is_finite()) {
                    by_command(&scratch.root, &format!("{number}.contract"), action, "facts.json")
                } else {
                    by_library(source, action, facts)
                };
                assert_eq!(generated.next(), Some(&*evaluated), "{action} with {row:?} on\n{source}");
            }
        }
    }
}
