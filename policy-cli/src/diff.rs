//! `policy diff`.

use std::path::Path;

use policy_compiler::text::{spelled, trace};
use policy_compiler::{Change, Chart, Diagnostic, Difference, Inference, Response, infer_mapping};
use serde_json::{Value, json};

use crate::args::DiffArgs;
use crate::exit::{Exit, Failure, Result};
use crate::input::{self, Policy};
use crate::json;
use crate::terminal::{self, BAD, GOOD};

struct Counterpart<'a> {
    old: &'a str,
    new: Option<&'a str>,
    /// Why there is no new state, or what to know about it.
    doubt: Option<String>,
}

pub fn diff(args: &DiffArgs) -> Result<Exit> {
    input::stdin_at_most_once([&*args.old, &*args.new])?;
    let (old, new) = (Policy::load(&args.old, &args.options)?, Policy::load(&args.new, &args.options)?);
    let differences = policy_compiler::diff(&old.chart, &new.chart).map_err(|error| too_large(&error))?;
    let mapping = (old.is_lock || new.is_lock).then(|| mapping(&old.chart, &new.chart)).transpose()?;
    let same_fingerprint = old.chart.fingerprint() == new.chart.fingerprint();

    if args.json {
        json::print(&record(&differences, same_fingerprint, mapping.as_deref()))?;
    } else {
        let mut lines = difference_lines(&differences);
        match mapping {
            Some(_) if same_fingerprint => {
                lines.push("the fingerprint is the same: saved states need no mapping".into());
            }
            Some(mapping) => lines.extend(mapping_lines(&mapping, &lock_path(&args.old, old.is_lock))),
            None if differences.is_empty() && !same_fingerprint => {
                lines.push("the fingerprint differs: saved states need `migrate(..)`".into());
            }
            None => {}
        }
        terminal::print(&lines)?;
    }
    Ok(Exit::yes_if(differences.is_empty()))
}

fn too_large(error: &Diagnostic) -> Failure {
    Failure::new(format!("cannot compare the policies: {error}"), error.help().unwrap_or("compare smaller ones"))
}

fn mapping<'a>(old: &'a Chart, new: &'a Chart) -> Result<Vec<Counterpart<'a>>> {
    let inferences = infer_mapping(old, new).map_err(|error| too_large(&error))?;
    let counterpart = |(state, inference)| {
        let (target, doubt) = match inference {
            Inference::Proved(target) => (Some(target), None),
            Inference::Qualified(target, doubt) => (Some(target), Some(doubt.to_string())),
            Inference::Doubtful(doubt) => (None, Some(doubt.to_string())),
            _ => (None, None),
        };
        Counterpart { old: old.state_name(state), new: target.map(|target| new.state_name(target)), doubt }
    };
    Ok(old.states().zip(inferences).map(counterpart).collect())
}

fn difference_lines(differences: &[Difference]) -> Vec<String> {
    if differences.is_empty() {
        return vec![format!("{GOOD}equivalent{GOOD:#}: both handle the same traces with the same actions")];
    }
    let has = |change| differences.iter().any(|difference| difference.change == change);
    let extent = match (has(Change::NewlyAllowed), has(Change::NewlyRefused), has(Change::AnotherAction)) {
        (true, false, false) => "only allows more",
        (false, true, false) => "only allows less",
        (true, true, false) => "allows both more and less",
        (true, false, true) => "allows more, and changes an action",
        (false, true, true) => "allows less, and changes an action",
        (true, true, true) => "allows both more and less, and changes an action",
        (false, false, _) => "allows the same traces, but changes an action",
    };
    let mut lines = vec![format!("{BAD}different{BAD:#}: the new policy {extent}")];
    for Difference { change, trace: events, old, new, .. } in differences {
        lines.push(format!("{}: {}", change.code().replace('-', " "), trace(events)));
        lines.push(format!("  on the last event the old policy {old}; the new one {new}"));
    }
    lines
}

/// What `migrate(..)` should name: the old lock file, or the one that the user has yet to write.
fn lock_path(old: &Path, is_lock: bool) -> String {
    match (input::is_stdin(old), is_lock) {
        (true, _) => "old.lock".to_owned(),
        (false, true) => old.to_string_lossy().into_owned(),
        (false, false) => old.with_extension("lock").to_string_lossy().into_owned(),
    }
}

fn mapping_lines(mapping: &[Counterpart<'_>], lock: &str) -> Vec<String> {
    let mut lines = vec!["saved states:".to_owned()];
    // Proved states stay out of the option, so that each build proves them again.
    let mut option = vec![format!("{lock:?}")];
    for Counterpart { old, new, doubt } in mapping {
        let entry = format!("{} => {}", rust_token(old), new.map_or("refuse".to_owned(), rust_token));
        lines.push(format!("  {entry}{}", doubt.as_ref().map_or(String::new(), |doubt| format!("  // {doubt}"))));
        option.extend(new.is_none().then_some(entry));
    }
    let advice = if option.len() > 1 { ", and replace `refuse` where you know the right state" } else { "" };
    lines.push(format!("add this to `policy!`{advice}:"));
    lines.push(format!("  migrate({})", option.join(", ")));
    lines
}

/// A state's name as the macro reads it.
fn rust_token(name: &str) -> String {
    if spelled(name) == name && !matches!(name, "_" | "refuse") { name.to_owned() } else { format!("{name:?}") }
}

fn record(differences: &[Difference], same_fingerprint: bool, mapping: Option<&[Counterpart<'_>]>) -> Value {
    let response = |response: &Response| match response {
        Response::Refuses => json!({ "status": "refused", "action": null }),
        Response::Handles(action) => json!({ "status": "handled", "action": action }),
    };
    let difference = |it: &Difference| json!({ "kind": it.change.code(), "trace": it.trace, "old": response(&it.old), "new": response(&it.new) });
    let mut record = json!({
        "equivalent": differences.is_empty(),
        "differences": differences.iter().map(difference).collect::<Value>(),
        "same_fingerprint": same_fingerprint,
    });
    if let Some(mapping) = mapping {
        let entry = |it: &Counterpart<'_>| json!({ "old": it.old, "new": it.new, "doubt": it.doubt });
        record["mapping"] = mapping.iter().map(entry).collect();
    }
    record
}
