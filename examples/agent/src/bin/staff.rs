//! Sends the gate one event of the policy's `host` line. It takes the right to write to the proxy's folder, which no
//! tool gives the agent.

use std::error::Error;
use std::ffi::OsString;
use std::process::ExitCode;

use agent::gate::{Call, Event};
use agent::store::Store;
use serde_json::Value;

const USAGE: &str = "usage: staff FOLDER EVENT [ARGUMENTS_AS_JSON]";

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let (folder, name, arguments) = match &arguments[..] {
        [folder, name] => (folder, name, Value::Null),
        [folder, name, json] => (folder, name, serde_json::from_slice(json.as_encoded_bytes())?),
        _ => return Err(USAGE.into()),
    };
    // `from_name` knows just the events that the agent may send.
    let staffs = Event::ALL.into_iter().filter(|event| Event::from_name(event.name()).is_none());
    let Some(event) = staffs.clone().find(|event| name == event.name()) else {
        let names: Vec<&str> = staffs.map(Event::name).collect();
        return Err(format!("the event must be one of {}", names.join(", ")).into());
    };
    let call = Call::parse_trusted(event, &arguments)?;
    Ok(Store::new(folder).step(&call)??)
}

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
