//! `policy diff` of two gates. It compares their texts and searches no runs, so it never says that they behave differently.

use policy_compiler::gate::{Gate, GateRule};
use policy_compiler::{Edit, EventId, GateChanges, Translation};
use policy_tools::{Route, draw};
use serde_json::{Value, json};

use super::failure;
use crate::exit::Result;
use crate::terminal::{BAD, GOOD};

pub(super) struct GateDiff<'a> {
    gates: [&'a Gate; 2],
    changes: GateChanges<'a>,
}

/// The old lines and the new ones.
type Sides = [Option<Vec<String>>; 2];

impl<'a> GateDiff<'a> {
    pub(super) fn new(gates: [&'a Gate; 2], translation: &'a Translation) -> Result<Self> {
        let changes = GateChanges::new(gates[0], gates[1], translation).map_err(|error| failure(&error))?;
        Ok(Self { gates, changes })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// They `are_equivalent` if this is empty, and the unhashed parts agree too.
    pub(super) fn lines(&self, are_equivalent: bool) -> Vec<String> {
        let mut lines = vec![if are_equivalent {
            format!("{GOOD}equivalent{GOOD:#}: both gates have the same events and rules")
        } else if self.is_empty() {
            format!("{BAD}different{BAD:#}: the new gate has the same events and rules, but runs differently")
        } else {
            format!("{BAD}changed{BAD:#}: the gates are not the same; whether they decide differently is not checked")
        }];
        for edit in &self.changes.events {
            lines.push(format!("event {edit}"));
            lines.extend(marked(self.sides(edit, event_lines)));
        }
        for edit in &self.changes.rules {
            lines.push(format!("rule {edit}"));
            lines.extend(marked(self.sides(edit, rule_lines)));
        }
        lines
    }

    /// Adds its keys to the output of `--json`.
    pub(super) fn add_to(&self, record: &mut Value) {
        let GateChanges { events, rules } = &self.changes;
        let names = |kind| rules.iter().filter(|edit| edit.kind() == kind).map(|edit| edit.name).collect::<Value>();
        let edit = |subject: &str, name: &str, sides: Sides| {
            let [old, new] = sides.map(|lines| lines.map(|lines| lines.join("\n")));
            json!({ "subject": subject, "name": name, "old": old, "new": new })
        };
        let of_events = events.iter().map(|it| edit("event", it.name, self.sides(it, event_lines)));
        let of_rules = rules.iter().map(|it| edit("rule", it.name, self.sides(it, rule_lines)));
        record["edits"] = of_events.chain(of_rules).collect();
        record["rules"] = ["added", "changed", "moved", "removed"].into_iter().map(|it| (it, names(it))).collect();
        if !self.is_empty() {
            record["equivalent"] = Value::Null;
        }
    }

    fn sides<T: Copy>(&self, edit: &Edit<'_, T>, lines: fn(&Gate, T) -> Vec<String>) -> Sides {
        let [old, new] = self.gates;
        [edit.old.map(|it| lines(old, it)), edit.new.map(|it| lines(new, it))]
    }
}

fn event_lines(gate: &Gate, event: EventId) -> Vec<String> {
    vec![gate.signature(event) + if gate.is_ignored(event) { " (ignored)" } else { "" }]
}

/// A lock file has no messages, so they are left out.
fn rule_lines(gate: &Gate, rule: &GateRule) -> Vec<String> {
    let mut lines = draw::gate_rule(gate, &GateRule { message: None, ..rule.clone() });
    if let Some(chart) = rule.chart() {
        lines.extend(draw::table(chart, &Route::default()).lines().map(|line| format!("  {line}")));
    }
    lines
}

fn marked([old, new]: Sides) -> Vec<String> {
    if old == new {
        return vec!["  its text is the same, and means something else with the events' new arguments".to_owned()];
    }
    let side = |lines: Option<Vec<String>>, mark: char| {
        lines.into_iter().flatten().map(move |line| format!("  {mark} {line}").trim_end().to_owned())
    };
    side(old, '-').chain(side(new, '+')).collect()
}
