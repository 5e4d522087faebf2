//! Lock format 4: a gate, as its events with their arguments, and its rules.

use super::GATE_FORMAT;
use super::names::escape;
use crate::model::gate::{Gate, GateRule};
use crate::prml::render_string;

const INDENT: &str = "    ";

pub(super) fn manifest(gate: &Gate) -> String {
    let list = |key: &str, only_ignored: bool| {
        let events = gate.events().filter(|&event| !only_ignored || gate.is_ignored(event));
        let items: String = events.map(|event| ["- ", &render_string(&gate.signature(event)), "\n"].concat()).collect();
        if items.is_empty() { format!("{key}: []\n") } else { format!("{key}:\n{items}") }
    };
    let mut text = format!("{}format: {GATE_FORMAT}\n{}rules:\n", list("events", false), list("ignored", true));
    let mut rules: Vec<&GateRule> = gate.rules.iter().collect();
    rules.sort_by_key(|rule| &rule.name);
    for rule in rules {
        text.extend(["- ", &render_string(&escape(&rule.name)), ":\n"]);
        for line in body(gate, rule).split_inclusive('\n') {
            text.extend([INDENT, line]);
        }
    }
    text
}

fn body(gate: &Gate, rule: &GateRule) -> String {
    let line = |key: &str, value: &str| format!("{key}: {}\n", render_string(value));
    let keys: Vec<&str> = rule.keys.iter().map(|key| key.name.as_str()).collect();
    let mut text = if keys.is_empty() { String::new() } else { line("per", &keys.join(", ")) };
    text.extend(gate.rule_text(rule).map(|property| line("property", &property)));
    if let Some(chart) = rule.chart() {
        text.extend([&line("reads", &gate.mentions_text(rule, &|_| u32::MAX)), "runs:\n"]);
        text.extend(super::write::manifest(chart).split_inclusive('\n').flat_map(|line| ["  ", line]));
    }
    text
}
