//! Reads a lock file: builds a chart from it, writes that chart again, and requires the same text.

use std::collections::{BTreeSet, HashMap};

use super::names::read_name;
use super::outline::{Outline, outline};
use super::write::{check_size, manifest};
use super::{FORMAT, GATE_FORMAT, MAX_NAME_BYTES, STATECHART_FORMAT, foreign_line, invalid, same_text};
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::{ActionId, Alphabet, Chart, Edge, Origin, State, StateId};
use crate::settings::limits::MAX_NAMES;

/// How far down `format` is sought.
const MAX_LINES_BEFORE_FORMAT: usize = 100_000;

/// Of any policy but a system or a gate.
pub(super) fn chart(text: &str) -> Result<Chart, Diagnostic> {
    let chart = unchecked(text)?;
    same_text(text, &manifest(&chart)).map(|()| chart)
}

fn unchecked(text: &str) -> Result<Chart, Diagnostic> {
    let outline = match (outline(text), format_of(text)) {
        (Ok(outline), _) => outline,
        (Err(at), Some(FORMAT)) => return Err(foreign_line(at)),
        (_, Some(STATECHART_FORMAT)) => return super::statechart::read(text),
        (_, Some(other)) => {
            return Err(Diagnostic::new(Kind::Lock, format!("the lock file has the unknown format {}", quoted(other)))
                .with_help(format!(
                    "this release reads {FORMAT} to {GATE_FORMAT}; upgrade to the release that wrote it"
                )));
        }
        (_, None) => return Err(invalid("it has no `format`")),
    };
    let chart = build(&outline)
        .filter(is_well_formed)
        .ok_or_else(|| invalid("its states, events and transitions do not fit together"))?;
    check_size(&chart).map(|()| chart)
}

pub(super) fn format_of(text: &str) -> Option<&str> {
    text.lines().take(MAX_LINES_BEFORE_FORMAT).find_map(|line| line.strip_prefix("format: "))
}

fn build(outline: &Outline<'_>) -> Option<Chart> {
    let states: Vec<&str> = outline.states.iter().map(|state| state.name).collect();
    let actions = action_spellings(outline)?;
    let bytes = |names: &[&str]| names.iter().map(|name| name.len()).sum::<usize>();
    if bytes(&states) + bytes(&outline.events) + bytes(&actions) > MAX_NAME_BYTES {
        return None;
    }
    let mut actions = actions.into_iter().map(|it| Some((read_name(it)?, it))).collect::<Option<Vec<_>>>()?;
    actions.sort();
    let (action_names, actions): (Vec<String>, Vec<&str>) = actions.into_iter().collect();

    let [states, events, actions] = [numbered(&states), numbered(&outline.events), numbered(&actions)];
    let state = |spelling: &str| Some(StateId::new(*states.get(spelling)?));
    let action = |spelling: Option<&str>| Some(ActionId::new(*actions.get(spelling?)?));
    let width = outline.events.len();
    let event_names = outline.events.iter().map(|event| read_name(event)).collect::<Option<_>>()?;
    let mut chart = Chart::empty(Alphabet::new(event_names, action_names, Vec::new()));
    chart.start = state(outline.start)?;
    chart.origin = if outline.authored { Origin::Authored } else { Origin::Generated };
    let mut edges = vec![None; outline.states.len() * width];
    for (row, entry) in outline.states.iter().enumerate() {
        let name = read_name(entry.name)?;
        chart.states.push(State {
            name,
            action: action(entry.action),
            accepting: entry.accepting,
            may_end: entry.accepting,
        });
        for step in &entry.transitions {
            let edge = Edge { target: state(step.target)?, action: action(step.action) };
            edges[row * width + events.get(step.event)?] = Some(edge);
        }
    }
    chart.set_edges(&edges);
    Some(chart)
}

fn action_spellings<'a>(outline: &Outline<'a>) -> Option<Vec<&'a str>> {
    let mut actions = BTreeSet::new();
    for state in &outline.states {
        actions.extend(state.transitions.iter().filter_map(|step| step.action));
        actions.extend(state.action);
        if actions.len() > MAX_NAMES {
            return None;
        }
    }
    Some(actions.into_iter().collect())
}

fn numbered<'a>(spellings: &[&'a str]) -> HashMap<&'a str, usize> {
    spellings.iter().copied().zip(0..).collect()
}

/// Whether the lists are in order without repeats, and every state can be reached.
fn is_well_formed(chart: &Chart) -> bool {
    let traces = chart.shortest_traces();
    let is_numbered = |name: &str| name.strip_prefix('s').is_some_and(|number| number.parse::<u16>().is_ok());
    let is_generated = chart.state_name(chart.start) == "s0" && chart.states.iter().all(|it| is_numbered(&it.name));
    (chart.has_authored_states() || is_generated)
        && chart.events.is_sorted_by(|a, b| a < b)
        && chart.states().all(|state| traces.reaches(state) && chart.find_state(chart.state_name(state)) == Some(state))
}
