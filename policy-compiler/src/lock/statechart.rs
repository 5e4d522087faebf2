//! Lock format 2: a statechart, as its own text in a canonical form.
//!
//! Listing every combination would take megabytes that nobody could review. The text gives them
//! all, and their count guards against a reader that would find others.

use super::names::escape;
use super::{MAX_NAME_BYTES, STATECHART_FORMAT, foreign_line, invalid, unquoted};
use crate::diagnostic::Diagnostic;
use crate::lower::lower;
use crate::model::kinds::Model;
use crate::model::statechart::hierarchy::Hierarchy;
use crate::model::statechart::print::{Printer, canonical_name, spaced};
use crate::model::{Chart, Sender};
use crate::prml::render_string;
use crate::resolve::read::read_locked;
use crate::settings::{Budget, Options};
use crate::syntax::statechart::NodeKind;
use crate::syntax::tree::{Body, Shape};

pub(super) fn manifest(chart: &Chart, hierarchy: &Hierarchy) -> String {
    let mut text = if chart.events.is_empty() { "events: []\n" } else { "events:\n" }.to_owned();
    for event in &chart.events {
        text.extend(["- ", &render_string(&escape(event)), "\n"]);
    }
    text.extend(["format: ", STATECHART_FORMAT, "\npolicy:\n"]);
    for line in lines(chart, hierarchy) {
        text.extend(["- ", &render_string(&line), "\n"]);
    }
    text + &format!("states: {}\n", chart.states.len())
}

fn lines(chart: &Chart, hierarchy: &Hierarchy) -> Vec<String> {
    let mut lines = Vec::new();
    for (keyword, ignored) in [("events", false), ("ignore", true)] {
        let listed = chart
            .events()
            .filter(|&event| chart.is_ignored(event) == ignored && chart.sender(event) == Sender::Program);
        let names: Vec<String> = listed.map(|event| canonical_name(chart.event_name(event))).collect();
        lines.extend((!names.is_empty()).then(|| format!("{keyword} {}", names.join(", "))));
    }
    let (params, variables): (Vec<_>, Vec<_>) = hierarchy.variables.iter().partition(|variable| variable.is_param());
    lines.extend(params.iter().map(|param| param.line()));
    lines.push(if hierarchy.ordered { "statechart ordered {" } else { "statechart {" }.to_owned());
    lines.extend(variables.iter().map(|variable| format!("  {}", variable.line())));
    add_items(&Printer { alphabet: chart, hierarchy, name: canonical_name, shows_delays: false }, 0, 1, &mut lines);
    lines.push("}".to_owned());
    lines
}

fn add_items(printer: &Printer<'_>, state: usize, depth: usize, lines: &mut Vec<String>) {
    let nodes = &printer.hierarchy.nodes;
    let node = &printer.hierarchy.nodes[state];
    let indent = "  ".repeat(depth);
    let mut items = Vec::new();
    for (keyword, effects) in [("entry", &node.entry), ("exit", &node.exit)] {
        items.extend((!effects.is_empty()).then(|| format!("{keyword} {}", printer.effects(effects))));
    }
    if node.is_compound() {
        items.push(spaced(vec![
            "start".to_owned(),
            printer.states(&node.start.targets),
            printer.effects(&node.start.effects),
        ]));
    }
    items.extend(node.defers.iter().map(|deferral| printer.deferral(deferral)));
    let first_row = items.len();
    items.extend(node.rows.iter().map(|row| printer.row(row)));
    if !printer.hierarchy.ordered {
        items[first_row..].sort();
    }
    let by_name = |numbers: &[usize]| {
        let mut numbers = numbers.to_vec();
        numbers.sort_by_key(|&number| &nodes[number].name);
        numbers
    };
    for history in by_name(&node.histories) {
        let deep = if nodes[history].kind == (NodeKind::History { deep: true }) { "deep " } else { "" };
        items.push(format!("{deep}history {} {}", printer.state(history), printer.then(&nodes[history].start)));
    }
    lines.extend(items.iter().map(|item| format!("{indent}{item}")));
    // The order of regions is the order of their entries and exits.
    for child in if node.kind == NodeKind::Parallel { node.children.clone() } else { by_name(&node.children) } {
        let keyword = match nodes[child].kind {
            NodeKind::Parallel => "parallel",
            NodeKind::Final => "final",
            _ => "state",
        };
        let opening = lines.len();
        lines.push(format!("{indent}{keyword} {}", printer.state(child)));
        add_items(printer, child, depth + 1, lines);
        if lines.len() > opening + 1 {
            lines[opening].push_str(" {");
            lines.push(format!("{indent}}}"));
        }
    }
}

/// Compiles the text in a lock file.
pub(super) fn read(text: &str) -> Result<Chart, Diagnostic> {
    if text.len() > MAX_NAME_BYTES {
        return Err(invalid("that of a statechart has at most 4 MiB"));
    }
    let mut policy = String::new();
    for line in text
        .split_once("\npolicy:\n")
        .ok_or_else(|| foreign_line(0))?
        .1
        .lines()
        .map_while(|line| line.strip_prefix("- "))
    {
        policy.extend([&unquoted(line), "\n"]);
    }
    let broken = |error: Diagnostic| invalid("its statechart does not compile").with_note(error.message());
    let budget = &mut Budget::for_compiling();
    let options = Options { max_combinations: u16::MAX, ..Options::default() };
    let policy = read_locked(&policy, budget).map_err(broken)?;
    let absent = || invalid("it holds no statechart");
    if !matches!(policy.shape, Shape::Single(Body::Statechart(_))) {
        return Err(absent());
    }
    let Model::Single(chart) = lower(&policy, &options, budget).map_err(broken)?.model else { return Err(absent()) };
    Ok(chart)
}
