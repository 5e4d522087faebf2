//! A statechart as it was written, in words. Tables, diagrams and reports of coverage are made from this.

use super::Statechart;
use super::hierarchy::{Call, Deferral, Effect, Move, Row, Trigger};
use super::print::Printer;
use crate::diagnostic::text::spelled;
use crate::model::{Alphabet, EventId};
pub use crate::syntax::statechart::NodeKind;
use crate::syntax::statechart::timer_event;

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
    /// A deferred event. The whole of it is the trigger.
    Defer(EventId),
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
    for (kind, list) in [(LineKind::Entry, &node.entry), (LineKind::Exit, &node.exit)] {
        lines.extend((!list.is_empty()).then(|| Line { kind, effects: effects(printer, list), ..Line::default() }));
    }
    lines.extend((!node.start.targets.is_empty()).then(|| moving(printer, LineKind::Start, &node.start)));
    let deferral =
        |it: &Deferral| Line { kind: LineKind::Defer(it.event), trigger: printer.deferral(it), ..Line::default() };
    lines.extend(node.defers.iter().map(deferral));
    for row in &node.rows {
        add_row(printer, row, &trigger(printer, state, row), &mut lines);
    }
    lines
}

fn moving(printer: &Printer<'_>, kind: LineKind, then: &Move) -> Line {
    let mut effects = effects(printer, &then.effects);
    let called = then.call.map(|call| printer.alphabet.action_name(printer.hierarchy.calls[call].action));
    effects.extend(called.map(|name| format!("call({})", spelled(name))));
    Line { kind, effects, targets: then.targets.clone(), within: then.within, ..Line::default() }
}

/// A line for each branch, and after one that ends in a call, those of its outcomes.
fn add_row(printer: &Printer<'_>, row: &Row, trigger: &str, lines: &mut Vec<Line>) {
    for (at, branch) in row.branches.iter().enumerate() {
        let condition = match (at, branch.condition.as_ref().map(|condition| printer.condition(condition))) {
            (0, condition) => condition.unwrap_or_default(),
            (_, None) => "else".to_owned(),
            (_, Some(condition)) => format!("else if {condition}"),
        };
        let line = if let Some(then) = &branch.then {
            moving(printer, LineKind::Branch(branch.number), then)
        } else {
            let effects = branch.reason.map(|_| printer.refusal(branch)).into_iter().collect();
            Line { kind: LineKind::Refuse(branch.number), effects, ..Line::default() }
        };
        lines.push(Line { trigger: trigger.to_owned(), condition, ..line });
        let Some(call) = branch.then.as_ref().and_then(|then| then.call) else { continue };
        let Call { action, rows, .. } = &printer.hierarchy.calls[call];
        for row in rows {
            let Trigger::On(outcomes) = &row.trigger else { continue };
            let call = spelled(printer.alphabet.action_name(*action));
            let outcomes: Vec<String> = outcomes.iter().map(|&it| format!("{call}.{}", printer.signal(it))).collect();
            add_row(printer, row, &outcomes.join(", "), lines);
        }
    }
}

fn trigger(printer: &Printer<'_>, state: usize, row: &Row) -> String {
    let text = printer.trigger(&row.trigger);
    let shortened = match row.trigger {
        Trigger::On(_) => text.strip_prefix("on "),
        Trigger::Timer(timer) => {
            let usual = timer_event(&printer.hierarchy.nodes[state].name, printer.hierarchy.timers[timer].repeats);
            text.strip_suffix(&format!(" as {}", spelled(&usual)))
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
