//! A gate's rules in words.

use policy_compiler::gate::{Gate, GateRule};
use policy_compiler::text::{printable, spelled};

/// The rule's name, keys and message, and below them its text. A machine has the meaning of its letters there.
#[must_use]
pub fn gate_rule(gate: &Gate, rule: &GateRule) -> Vec<String> {
    let keys = if rule.keys.is_empty() { String::new() } else { format!(" per {}", rule.key_names().join(", ")) };
    let message = rule.message.as_ref().map_or(String::new(), |message| format!(" ({})", printable(message)));
    let body = gate.rule_text(rule).into_iter().chain(letters(gate, rule)).map(|line| format!("  {line}"));
    [format!("rule {}{keys}{message}", spelled(&rule.name))].into_iter().chain(body).collect()
}

/// A line for each letter that is not just every call of its event.
fn letters(gate: &Gate, rule: &GateRule) -> Vec<String> {
    let Some(chart) = rule.chart() else { return Vec::new() };
    let mut lines = Vec::new();
    for reception in &rule.receptions {
        let arguments = &gate.arguments[reception.event.index()];
        if reception.mentions.iter().all(|it| it.condition(&rule.keys, arguments, gate.guards()).is_none()) {
            continue;
        }
        for &(mask, letter) in &reception.letters {
            let fits = gate.mention_texts(rule, reception, mask).join(" and ");
            let misses = gate.mention_texts(rule, reception, !mask).join(" or ");
            let but = if misses.is_empty() { "" } else { ", but not " };
            lines.push(format!("{} fits {fits}{but}{misses}", spelled(chart.event_name(letter))));
        }
    }
    lines
}
