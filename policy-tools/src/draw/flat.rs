//! A flat machine as a Graphviz or Mermaid diagram.

use std::collections::BTreeMap;

use policy_compiler::table::ENDS_HERE;
use policy_compiler::text::spelled;
use policy_compiler::{ActionId, Chart, StateId};

use super::markup::{DOT_MARK, MERMAID_MARK, dot_arrow_label, dot_label, mermaid_label};
use crate::route::Route;

// Both diagrams run from top to bottom. From left to right, the label of a loop overlaps its
// neighbours in Graphviz and is cut off in Mermaid.

/// How many events share a line of an arrow's label.
const EVENTS_PER_LINE: usize = 3;

struct Arrow {
    from: StateId,
    /// `None` is the refusal that a counterexample ends with.
    to: Option<StateId>,
    /// Such as `a, b / action`.
    lines: Vec<String>,
    is_marked: bool,
}

impl Arrow {
    fn nodes(&self) -> [String; 2] {
        [Some(self.from), self.to].map(|end| end.map_or("refused".to_owned(), |state| format!("n{}", state.index())))
    }
}

pub(super) fn dot(chart: &Chart, route: &Route) -> String {
    let mark = |is_marked: bool| if is_marked { format!(", {DOT_MARK}") } else { String::new() };
    let mut lines = vec!["digraph policy {".to_owned()];
    lines.extend(["  node [shape=box, style=rounded];", "  start [shape=point];"].map(str::to_owned));
    for state in chart.states() {
        let outline = if chart.is_accepting(state) { ", peripheries=2" } else { "" };
        let text = dot_label(&node_label(chart, state, route));
        let mark = mark(route.marks.end == Some(state));
        lines.push(format!("  n{} [label=\"{text}\"{outline}{mark}];", state.index()));
    }
    lines.push(format!("  start -> n{};", chart.start().index()));
    for arrow in arrows(chart, route) {
        lines.extend(arrow.to.is_none().then(|| format!("  refused [style=dashed, {DOT_MARK}];")));
        let [from, to] = arrow.nodes();
        let label = dot_arrow_label(&arrow.lines);
        lines.push(format!("  {from} -> {to} [label=\"{label}\"{}];", mark(arrow.is_marked)));
    }
    lines.join("\n") + "\n}\n"
}

pub(super) fn mermaid(chart: &Chart, route: &Route) -> String {
    let mut lines = vec!["flowchart TB".to_owned()];
    // Mermaid 10 has no shape for a dot. Gray shows on light and dark pages.
    lines.extend(["  start((\" \"))", "  style start fill:gray,stroke:gray"].map(str::to_owned));
    for state in chart.states() {
        let (open, close) = if chart.is_accepting(state) { ("(((", ")))") } else { ("((", "))") };
        lines.push(format!("  n{}{open}\"{}\"{close}", state.index(), mermaid_label(&node_label(chart, state, route))));
    }
    lines.extend(route.marks.end.map(|end| format!("  style n{} {MERMAID_MARK}", end.index())));
    lines.push(format!("  start --> n{}", chart.start().index()));
    let mut marked = Vec::new();
    // Mermaid styles an arrow by its number, and the start's is 0.
    for (number, arrow) in (1_usize..).zip(arrows(chart, route)) {
        let [from, to] = arrow.nodes();
        lines.push(format!("  {from} -->|\"{}\"| {to}", mermaid_label(&arrow.lines)));
        lines.extend(arrow.to.is_none().then(|| format!("  style refused {MERMAID_MARK},stroke-dasharray:5")));
        marked.extend(arrow.is_marked.then(|| number.to_string()));
    }
    lines.extend((!marked.is_empty()).then(|| format!("  linkStyle {} {MERMAID_MARK}", marked.join(","))));
    lines.join("\n") + "\n"
}

fn node_label(chart: &Chart, state: StateId, route: &Route) -> Vec<String> {
    let action = chart.action_of(state).map(|action| format!("/ {}", spelled(chart.action_name(action))));
    let end = (route.marks.end == Some(state)).then(|| ENDS_HERE.to_owned());
    std::iter::once(spelled(chart.state_name(state))).chain(action).chain(end).collect()
}

/// One arrow for each pair of states. A step of the route has a line of its own, at the top.
fn arrows(chart: &Chart, route: &Route) -> Vec<Arrow> {
    type Labels = (Vec<String>, BTreeMap<Option<ActionId>, Vec<String>>);
    let proposal =
        |action: Option<ActionId>| action.map_or(String::new(), |it| format!(" / {}", spelled(chart.action_name(it))));
    let mut arrows = Vec::new();
    for from in chart.states() {
        let mut targets: BTreeMap<Option<StateId>, Labels> = BTreeMap::new();
        for event in chart.events() {
            // Where guards decide, which is in a property, all steps of a cell go to one state.
            let step = chart.cell(from, event).first();
            let name = || chart.cue(from, event);
            let to = step.map(|step| step.target);
            let action = step.and_then(|step| chart.proposals(step).first().copied());
            if let Some(steps) = route.marks.steps.get(&(from, event)) {
                targets.entry(to).or_default().0.push(format!("step {steps}: {}{}", name(), proposal(action)));
            } else if step.is_some() {
                targets.entry(to).or_default().1.entry(action).or_default().push(name());
            }
        }
        for (to, (mut lines, by_action)) in targets {
            let is_marked = !lines.is_empty();
            for (action, events) in by_action {
                lines.extend(events.chunks(EVENTS_PER_LINE).map(|events| events.join(", ") + &proposal(action)));
            }
            arrows.push(Arrow { from, to, lines, is_marked });
        }
    }
    arrows
}
