//! A statechart as it was written, in words. Tables, diagrams and reports of coverage are made from this.

use super::Statechart;
use super::hierarchy::{Effect, Move, Row, Trigger};
use super::print::Printer;
use crate::diagnostic::text::spelled;
use crate::model::Alphabet;
pub use crate::syntax::statechart::NodeKind;

/// The text of a statechart, without its variables.
#[derive(Debug)]
pub struct Outline<'a> {
    /// The states and histories in the order of the text. The first is the statechart itself.
    pub nodes: Vec<Node<'a>>,
    /// Whether the first row that applies is taken.
    pub ordered: bool,
}

/// A state or a history.
#[derive(Debug)]
pub struct Node<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its kind.
    pub kind: NodeKind,
    /// The nodes around it, from its parent to the root.
    pub ancestors: Vec<usize>,
    /// The states and histories right inside it, in order.
    pub inner: Vec<usize>,
    /// What it does.
    pub lines: Vec<Line>,
}

/// One branch of a row, or something else that a state does.
#[derive(Debug, Default)]
pub struct Line {
    /// Which of those it is.
    pub kind: LineKind,
    /// Such as `a, b`, `after 5s` or `always`.
    pub trigger: String,
    /// Such as `x < 3`, `else` or `else if x < 3`.
    pub condition: String,
    /// Each as written, but an action is its name alone.
    pub effects: Vec<String>,
    /// The nodes that it goes to.
    pub targets: Vec<usize>,
    /// Whether it says `within`, and not `goto`.
    pub within: bool,
}

/// What a [`Line`] stands for. A branch has the number that [`Statechart::taken_branches`] gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineKind {
    /// The effects of entering.
    Entry,
    /// The effects of leaving.
    Exit,
    /// Where a state starts, or a history leads while it has no value.
    Start,
    /// A branch that handles its event.
    Branch(usize),
    /// A branch that says `refuse`.
    Refuse(usize),
    /// The refusal that a counterexample ends with. Whoever draws one adds this line.
    #[default]
    Refused,
}

impl Statechart {
    /// Its text. `alphabet` is that of its chart.
    #[must_use]
    pub fn outline(&self, alphabet: &Alphabet) -> Outline<'_> {
        let hierarchy = &self.hierarchy;
        let printer = Printer { alphabet, hierarchy, name: spelled, shows_delays: true };
        let nodes = hierarchy.nodes.iter().enumerate().map(|(number, node)| {
            let mut inner = [&node.children[..], &node.histories[..]].concat();
            inner.sort_unstable();
            let ancestors = hierarchy.ancestors(number).collect();
            Node { name: &node.name, kind: node.kind, ancestors, inner, lines: lines(&printer, number) }
        });
        Outline { nodes: nodes.collect(), ordered: hierarchy.ordered }
    }
}

fn lines(printer: &Printer<'_>, state: usize) -> Vec<Line> {
    let node = &printer.hierarchy.nodes[state];
    let mut lines = Vec::new();
    let moving = |kind: LineKind, then: &Move| Line {
        kind,
        effects: effects(printer, &then.effects),
        targets: then.targets.clone(),
        within: then.within,
        ..Line::default()
    };
    for (kind, list) in [(LineKind::Entry, &node.entry), (LineKind::Exit, &node.exit)] {
        lines.extend((!list.is_empty()).then(|| Line { kind, effects: effects(printer, list), ..Line::default() }));
    }
    lines.extend((!node.start.targets.is_empty()).then(|| moving(LineKind::Start, &node.start)));
    for row in &node.rows {
        for (at, branch) in row.branches.iter().enumerate() {
            let condition = match (at, branch.condition.as_ref().map(|condition| printer.condition(condition))) {
                (0, condition) => condition.unwrap_or_default(),
                (_, None) => "else".to_owned(),
                (_, Some(condition)) => format!("else if {condition}"),
            };
            let line = match &branch.then {
                Some(then) => moving(LineKind::Branch(branch.number), then),
                None => Line { kind: LineKind::Refuse(branch.number), ..Line::default() },
            };
            lines.push(Line { trigger: trigger(printer, state, row), condition, ..line });
        }
    }
    lines
}

fn trigger(printer: &Printer<'_>, state: usize, row: &Row) -> String {
    let text = printer.trigger(&row.trigger);
    let shortened = match row.trigger {
        Trigger::On(_) => text.strip_prefix("on "),
        Trigger::After(_) => {
            text.strip_suffix(&format!(" as {}", spelled(&format!("{}_timeout", printer.hierarchy.nodes[state].name))))
        }
        Trigger::Else | Trigger::Always => None,
    };
    match shortened {
        // The event of that name is no `always` row.
        Some("always") | None => text,
        Some(shortened) => shortened.to_owned(),
    }
}

/// An action is its name alone, as for flat policies.
fn effects(printer: &Printer<'_>, effects: &[Effect]) -> Vec<String> {
    let effect = |effect: &Effect| match effect {
        Effect::Act(action) => spelled(printer.alphabet.action_name(*action)),
        _ => printer.effects(std::slice::from_ref(effect)),
    };
    effects.iter().map(effect).collect()
}
