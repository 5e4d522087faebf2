//! `policy check --counterexample`: a trace as a log that `policy run` replays.

use policy_compiler::Diagnostic;
use policy_compiler::text::printable;
use serde_json::{Value, json};

use crate::exit::Result;
use crate::{json, terminal};

/// Prints a line of JSON for each event of the first error that has a trace, and says which flags replay it.
pub(super) fn print(errors: &[Diagnostic]) -> Result<()> {
    let Some((error, events)) = errors.iter().find_map(|error| Some((error, error.trace()?))) else { return Ok(()) };
    let times = error.timeline().map_or(&[][..], |timeline| &timeline.times);
    let start = error.beginning().cloned().unwrap_or_default();
    for (at, (event, answers)) in events.iter().zip(error.answers()).enumerate() {
        let mut row = json!({ "event": event });
        if let Some(time) = times.get(at) {
            row["time"] = format!("{}.{:09}", time.as_secs(), time.subsec_nanos()).into();
        }
        if let Some(arguments) = error.arguments().get(at).filter(|arguments| !arguments.is_empty()) {
            row["args"] = json::arguments(arguments);
        }
        if !answers.is_empty() {
            row["guards"] = answers.iter().cloned().collect::<Value>();
        }
        if at == 0 && !start.params.is_empty() {
            row["params"] = json::params(&start.params);
        }
        json::print(&row)?;
    }
    let mut flags = vec!["--format jsonl".to_owned()];
    // A gate has no timers, and its windows need a unit.
    let clock = if error.arguments().is_empty() { "--recorded-timers" } else { "--time-format %s%.f" };
    flags.extend((!times.is_empty()).then(|| format!("--time-column time {clock}")));
    flags.extend(start.answers.iter().map(|(guard, answer)| format!("--guard {}={answer}", printable(guard))));
    terminal::say(&format!("note: `policy run` replays this log with {}", flags.join(" ")));
    Ok(())
}
