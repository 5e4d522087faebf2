//! Lock format 4: a gate, as its events with their arguments, and its rules.
//!
//! A property or a budget is its text. A machine is the mentions that it reads, its letters, and a lock file of its own
//! over those. The reader has the compiler look up all text at once, and then puts the machines in.

use std::sync::Arc;

use super::names::{escape, read_name};
use super::{GATE_FORMAT, MAX_MANIFEST_BYTES, foreign_line, invalid, same_text, unquoted};
use crate::diagnostic::Diagnostic;
use crate::lower::lower;
use crate::model::gate::{Filter, Gate, GateRule, Logic};
use crate::model::kinds::Model;
use crate::model::statechart::print::{canonical_name, canonical_string};
use crate::model::{Alphabet, Chart, position};
use crate::prml::render_string;
use crate::resolve::read::read_locked_gate;
use crate::settings::limits::MAX_SYSTEM_RULES;
use crate::settings::{Budget, Options};

const INDENT: &str = "    ";

pub(super) fn manifest(gate: &Gate) -> String {
    let ignored = gate.events().filter(|&event| gate.is_ignored(event));
    let mut text = format!(
        "{}format: {GATE_FORMAT}\n{}rules:\n",
        list("events", gate.events().map(|event| gate.signature(event))),
        list("ignored", ignored.map(|event| canonical_name(gate.event_name(event)))),
    );
    let mut rules: Vec<&GateRule> = gate.rules.iter().collect();
    rules.sort_by_key(|rule| &rule.name);
    for rule in rules {
        text.extend(["- ", &render_string(&escape(&rule.name)), ":\n"]);
        text.extend(body(gate, rule).split_inclusive('\n').flat_map(|line| [INDENT, line]));
        if text.len() > MAX_MANIFEST_BYTES {
            break;
        }
    }
    text
}

fn body(gate: &Gate, rule: &GateRule) -> String {
    let line = |key: &str, value: &str| format!("{key}: {}\n", render_string(value));
    let per = if rule.keys.is_empty() { String::new() } else { line("per", &rule.key_names().join(", ")) };
    let Some(chart) = rule.chart() else { return per + &line("property", &gate.rule_text(rule).unwrap_or_default()) };
    let letters = rule.receptions.iter().flat_map(|reception| {
        let event = escape(gate.event_name(reception.event));
        reception.letters.iter().map(move |(mask, _)| format!("{event}/{mask}"))
    });
    let reads = rule.receptions.iter().flat_map(|reception| gate.mention_texts(rule, reception, u32::MAX));
    let mut text = format!("{}{per}{}runs:\n", list("letters", letters), list("reads", reads));
    text.extend(super::write::manifest(chart).split_inclusive('\n').flat_map(|line| ["  ", line]));
    text
}

fn list(key: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| ["- ", &render_string(&item), "\n"].concat()).collect();
    if items.is_empty() { format!("{key}: []\n") } else { format!("{key}:\n{items}") }
}

/// A rule as the file has it.
struct Entry {
    /// One of the language. That for a machine is a property with the same keys, mentions and guards.
    rule: String,
    /// With its letters.
    machine: Option<(Chart, Vec<String>)>,
}

pub(super) fn read(text: &str) -> Result<Gate, Diagnostic> {
    let (head, listed) = text.split_once("\nrules:\n").ok_or_else(|| foreign_line(0))?;
    let mut entries = Vec::new();
    let mut lines = listed.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let name = line.strip_prefix("- ").and_then(|line| read_name(line.strip_suffix(":\n")?));
        let name = name.filter(|_| entries.len() < MAX_SYSTEM_RULES).ok_or_else(misfit)?;
        let body: String = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(INDENT)))
            .map(|line| &line[INDENT.len()..])
            .collect();
        entries.push(entry(&name, &body).map_err(|error| unreadable(&error))?);
    }
    let Gate { alphabet, arguments, mut rules, .. } = compiled(head, &entries)?;
    for (rule, entry) in rules.iter_mut().zip(entries) {
        if let Some((chart, letters)) = entry.machine {
            make_machine(rule, chart, &letters, &alphabet).ok_or_else(misfit)?;
        }
    }
    let gate = Gate::new(alphabet, arguments, rules);
    same_text(text, &manifest(&gate)).map(|()| gate)
}

fn misfit() -> Diagnostic {
    invalid("its events and rules do not fit together")
}

fn unreadable(cause: &Diagnostic) -> Diagnostic {
    invalid("one of its events or rules cannot be read").with_note(cause.message())
}

/// The items of the list at `key`, as they are spelled.
fn items<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().skip_while(move |&line| line != key).skip(1).map_while(|line| line.strip_prefix("- "))
}

fn joined(text: &str, key: &str, separator: &str) -> String {
    items(text, key).map(unquoted).collect::<Vec<String>>().join(separator)
}

fn entry(name: &str, body: &str) -> Result<Entry, Diagnostic> {
    let value = |key: &str| body.lines().find_map(|line| line.strip_prefix(key)).map(unquoted);
    let per = value("per: ").map_or(String::new(), |keys| format!(" per {keys}"));
    let rule = |property: &str| format!("rule {}{per} {{ {property}\n}}\n", canonical_string(name));
    let Some((head, runs)) = body.split_once("\nruns:\n") else {
        return Ok(Entry { rule: rule(&value("property: ").ok_or_else(misfit)?), machine: None });
    };
    let runs: String = runs.split_inclusive('\n').map(|line| line.strip_prefix("  ").unwrap_or(line)).collect();
    let chart = super::read::chart(&runs)?;
    let letters = items(head, "letters:").map(read_name).collect::<Option<_>>().ok_or_else(misfit)?;
    let guards: Vec<String> = chart.guards.iter().map(|name| format!(" and guard({})", canonical_name(name))).collect();
    let reads = Some(joined(head, "reads:", " | ")).filter(|reads| !reads.is_empty());
    let stand_in = reads.map_or("eps".to_owned(), |reads| format!("never {reads} if true{}", guards.concat()));
    Ok(Entry { rule: rule(&stand_in), machine: Some((chart, letters)) })
}

fn compiled(head: &str, entries: &[Entry]) -> Result<Gate, Diagnostic> {
    let mut text = String::new();
    for (keyword, key) in [("events ", "events:"), ("ignore ", "ignored:")] {
        let names = joined(head, key, ", ");
        if !names.is_empty() {
            text.extend([keyword, &names, "\n"]);
        }
    }
    text.push_str("system {\n");
    text.extend(entries.iter().map(|entry| entry.rule.as_str()));
    text.push('}');
    let budget = &mut Budget::for_compiling();
    budget.widen();
    let policy = read_locked_gate(&text, budget).map_err(|error| unreadable(&error))?;
    match lower(&policy, &Options::default(), budget).map_err(|error| unreadable(&error))?.model {
        Model::Gate(gate) => Ok(gate),
        Model::Single(_) | Model::Product(_) | Model::System(_) => Err(misfit()),
    }
}

/// Turns the property that stood in for a machine into that machine, if the two fit.
fn make_machine(rule: &mut GateRule, chart: Chart, letters: &[String], alphabet: &Alphabet) -> Option<()> {
    let mut letters = letters.iter().map(|letter| letter.rsplit_once('/')).peekable();
    let mut named = Vec::new();
    for reception in &mut rule.receptions {
        let event = alphabet.event_name(reception.event);
        let own = std::iter::from_fn(|| letters.next_if(|it| it.is_some_and(|(name, _)| name == event)).flatten());
        let masks: Vec<u32> = own.map(|(_, mask)| mask.parse().ok()).collect::<Option<_>>()?;
        let is_a_set = |&mask: &u32| mask != 0 && mask & !reception.roles[0] == 0;
        (masks.is_sorted_by(|a, b| a < b) && masks.iter().all(is_a_set)).then_some(())?;
        for &mask in &masks {
            let name = if masks.len() == 1 { event.to_owned() } else { format!("{event}/{mask}") };
            reception.letters.push((mask, chart.find_event(&name)?));
        }
        named.extend(reception.letters.iter().map(|&(_, letter)| letter));
        reception.roles = [0; 3];
        reception.excuse = Filter::Always(false);
    }
    named.sort();
    let is_plain = chart.actions.is_empty() && chart.has_fixed_start() && chart.events().all(|it| chart.is_open(it));
    (is_plain && chart.events().eq(named)).then_some(())?;
    let guards = chart.guards.iter().map(|name| position(&alphabet.guards, name)).collect::<Option<_>>()?;
    rule.logic = Logic::Machine { chart: Arc::new(chart), guards };
    Some(())
}
