//! A statechart as it was written, in words and with a route marked. Its table and diagrams are made from this.

use super::Statechart;
use super::model::{Effect, Model, Move, Row, Trigger};
use super::print::Printer;
use crate::chart::Chart;
use crate::chart::route::{Route, list};
use crate::diagnostic::text::{printable, spelled};

/// What stands for the statechart itself, whose rows apply in every state.
pub(crate) const EVERY_STATE: &str = "(every state)";

/// One branch of a row, or something else that a state does.
#[derive(Default)]
pub(crate) struct Line {
    pub(crate) kind: LineKind,
    /// Such as `a, b`, `after 5s` or `always`.
    pub(crate) trigger: String,
    /// Such as `x < 3`, `else` or `else if x < 3`.
    pub(crate) condition: String,
    pub(crate) effects: Vec<String>,
    pub(crate) targets: Vec<usize>,
    pub(crate) within: bool,
    /// Such as `step 1, 3`, if the route takes it.
    pub(crate) steps: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum LineKind {
    Entry,
    Exit,
    /// Where a state starts, or a history leads while it has no value.
    Start,
    /// It has this number in the model.
    Branch(usize),
    Refuse,
    /// The refusal that the route ends with.
    #[default]
    Refused,
}

/// A branch as it was written.
#[derive(Debug)]
pub struct Transition<'a> {
    /// `None` is outside every state.
    pub state: Option<&'a str>,
    /// Such as `a, b`, `after 5s` or `always`.
    pub trigger: String,
    /// Such as `x < 3`, `else` or `else if x < 3`, or empty.
    pub condition: String,
    /// The states that it goes to.
    pub targets: Vec<&'a str>,
}

pub(crate) struct Outline<'a> {
    pub(crate) model: &'a Model,
    /// For each node.
    pub(crate) lines: Vec<Vec<Line>>,
    /// The innermost states that the route ends in.
    pub(crate) ends: Vec<usize>,
    /// The variables, their values where the route ends, and the ignored events.
    pub(crate) preface: Vec<String>,
}

impl<'a> Outline<'a> {
    pub(crate) fn new(chart: &'a Chart, nested: &'a Statechart, route: &Route) -> Self {
        let model = &nested.model;
        let printer = Printer { chart, model, name: spelled, shows_delays: true };
        let active = route.end.iter().flat_map(|&end| &nested.configuration(end).active);
        let mut outline = Self {
            model,
            lines: (0..model.nodes.len()).map(|state| lines(&printer, state, route)).collect(),
            ends: active.copied().filter(|&state| model.nodes[state].children.is_empty()).collect(),
            preface: preface(chart, nested, route),
        };
        if let (Some((number, event)), Some(&first)) = (route.refused, outline.ends.first()) {
            let holds_all = |&outer: &usize| outline.ends.iter().all(|&it| it == outer || model.is_inside(it, outer));
            let state = [first].into_iter().chain(model.ancestors(first)).find(holds_all).unwrap_or(0);
            let trigger = spelled(chart.event_name(event));
            let steps = Some(format!("step {number}"));
            outline.lines[state].push(Line { trigger, steps, ..Line::default() });
        }
        outline
    }

    pub(crate) fn name(&self, state: usize) -> String {
        if state == 0 { EVERY_STATE.to_owned() } else { spelled(&self.model.nodes[state].name) }
    }
}

/// The branches that handle something, each with its number.
pub(crate) fn transitions<'a>(chart: &Chart, model: &'a Model) -> Vec<(usize, Transition<'a>)> {
    let printer = Printer { chart, model, name: spelled, shows_delays: true };
    let name = |state: usize| model.nodes[state].name.as_str();
    let mut all = Vec::new();
    for state in 0..model.nodes.len() {
        for Line { kind, trigger, condition, targets, .. } in lines(&printer, state, &Route::default()) {
            if let LineKind::Branch(number) = kind {
                let state = (state > 0).then(|| name(state));
                let targets = targets.into_iter().map(name).collect();
                all.push((number, Transition { state, trigger, condition, targets }));
            }
        }
    }
    all
}

fn preface(chart: &Chart, nested: &Statechart, route: &Route) -> Vec<String> {
    let mut lines = Vec::new();
    for (at, variable) in nested.variables().iter().enumerate() {
        let kind = variable.range.map_or("bool".to_owned(), |(least, greatest)| format!("{least}..={greatest}"));
        let last = route.end.map(|end| format!(" (the trace ends with {})", variable.spell(nested.values(end)[at])));
        let name = printable(&variable.name);
        let initial = variable.spell(variable.initial);
        lines.push(format!("var {name}: {kind} = {initial}{}", last.unwrap_or_default()));
    }
    let ignored: Vec<String> =
        chart.events().filter(|&event| chart.is_ignored(event)).map(|event| spelled(chart.event_name(event))).collect();
    lines.extend((!ignored.is_empty()).then(|| format!("ignore {}", ignored.join(", "))));
    lines.extend(nested.model.ordered.then(|| "ordered: the first row that applies is taken".to_owned()));
    lines
}

fn lines(printer: &Printer<'_>, state: usize, route: &Route) -> Vec<Line> {
    let node = &printer.model.nodes[state];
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
                None => Line { kind: LineKind::Refuse, ..Line::default() },
            };
            let steps = route.branches.get(&branch.number).map(|numbers| format!("step {}", list(numbers)));
            lines.push(Line { trigger: trigger(printer, state, row), condition, steps, ..line });
        }
    }
    lines
}

fn trigger(printer: &Printer<'_>, state: usize, row: &Row) -> String {
    let text = printer.trigger(&row.trigger);
    let shortened = match row.trigger {
        Trigger::On(_) => text.strip_prefix("on "),
        Trigger::After(_) => {
            text.strip_suffix(&format!(" as {}", spelled(&format!("{}_timeout", printer.model.nodes[state].name))))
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
        Effect::Act(action) => spelled(printer.chart.action_name(*action)),
        _ => printer.effects(std::slice::from_ref(effect)),
    };
    effects.iter().map(effect).collect()
}
