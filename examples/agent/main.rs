//! Gates a support agent's tool calls, and tells it what to do about each refusal.
//!
//! ```sh
//! cargo run --example agent -- agent.snapshot < examples/agent/calls.jsonl
//! ```
//!
//! The program around the agent writes the lines. The agent chooses only a call's `tool` and `arguments`.

#[cfg(test)]
mod tests;

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufRead, ErrorKind, Write};
use std::path::{Component, Path};
use std::process::ExitCode;

use policy_core::Trusted;
use serde::Deserialize;
use serde_json::{Value, json};

// The first release kept no note of wrong codes, so its snapshots are taken to have had one.
policy_core::policy!(
    file = "examples/agent/support.policy",
    migrate("examples/agent/v1.lock", rule lockout => after(code_wrong)),
);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a line has `tool` and `arguments`, or else `host`")]
enum Line {
    Call {
        tool: String,
        #[serde(default)]
        arguments: Value,
    },
    Host {
        host: Trusted<Event>,
    },
}

/// An argument that is missing or of another type gives the answer that allows less.
fn holds(guard: Guard, arguments: &Value) -> bool {
    match guard {
        Guard::SmallAmount => arguments["cents"].as_u64().is_some_and(|cents| cents <= 10_000),
        Guard::ToColleague => (arguments["to"].as_str().and_then(|to| to.strip_suffix("@shop.example")))
            .is_some_and(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric())),
        Guard::InWorkspace => (arguments["path"].as_str().filter(|path| !path.is_empty()))
            .is_some_and(|path| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))),
    }
}

fn answer(machine: &mut Machine, text: &str) -> Value {
    let line = serde_json::from_str(text);
    let decision = match &line {
        // By name, an event of the `host` line is refused.
        Ok(Line::Call { tool, arguments }) => machine.decide_name(tool, |guard| holds(guard, arguments)),
        Ok(Line::Host { host }) => machine.decide(host.0, |_| false),
        Err(error) => return json!({ "allowed": false, "why": [error.to_string()] }),
    };
    if decision.is_handled() {
        return json!({ "allowed": true, "actions": decision.actions.collect::<Vec<Action>>() });
    }
    let mut why: Vec<String> = decision.rules().filter_map(Rule::message).map(str::to_owned).collect();
    why.extend(why.is_empty().then(|| decision.reason.to_string()));
    json!({ "allowed": false, "why": why })
}

/// Only a missing file is a new machine. Starting afresh after any other failure would lift every ban.
fn load(path: &Path) -> Result<Machine> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Machine::new()),
        bytes => Ok(Machine::restore(&bytes?)?),
    }
}

/// A crash leaves either the old snapshot or the new one.
fn store(path: &Path, machine: &Machine) -> io::Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(".new");
    let mut file = File::create(&draft)?;
    file.write_all(&machine.save())?;
    file.sync_all()?;
    fs::rename(draft, path)
}

fn serve(snapshot: &Path, input: impl BufRead, mut output: impl Write) -> Result<()> {
    let mut machine = load(snapshot)?;
    for line in input.lines() {
        let before = machine.clone();
        let answer = answer(&mut machine, &line?);
        // Saved first, so that no call is allowed and then forgotten.
        if machine != before {
            store(snapshot, &machine)?;
        }
        writeln!(output, "{answer}")?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let Some(snapshot) = std::env::args_os().nth(1) else {
        eprintln!("usage: agent SNAPSHOT_FILE < CALLS");
        return ExitCode::FAILURE;
    };
    if let Err(error) = serve(Path::new(&snapshot), io::stdin().lock(), io::stdout()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
