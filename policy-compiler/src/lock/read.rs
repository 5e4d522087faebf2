//! Reads a lock file: builds a chart from it, writes that chart again, and requires the same text.

use std::collections::BTreeSet;

use super::FORMAT;
use super::names::unescape;
use crate::canonical::{Map, Value, recognize};
use crate::chart::State;
use crate::limits::{MAX_CELLS, MAX_NAMES};
use crate::text::quoted;
use crate::{Chart, Diagnostic, Edge, Kind, StateId};

const REWRITE: &str =
    "lock files are not edited by hand: restore it from version control, or write it with `policy lock`";

pub(super) fn chart(text: &str) -> Result<Chart, Diagnostic> {
    let invalid = |cause: &str| Diagnostic::new(Kind::Lock, format!("this is not a policy's lock file: {cause}"));
    let root = recognize(text).map_err(|error| {
        let whole = invalid(error.message()).with_help(REWRITE);
        error.places().iter().fold(whole, |whole, place| whole.at(place.range.clone()))
    })?;
    match map(&root).and_then(|root| string(root.get("format")?)) {
        Some(FORMAT) => {}
        Some(other) => {
            return Err(Diagnostic::new(Kind::Lock, format!("the lock file has the unknown format {}", quoted(other)))
                .with_help(format!("this release reads {FORMAT}; upgrade to the release that wrote it")));
        }
        None => return Err(invalid("it has no `format`").with_help(REWRITE)),
    }
    let chart = map(&root)
        .and_then(build)
        .filter(is_well_formed)
        .ok_or_else(|| invalid("its states, events and transitions do not fit together").with_help(REWRITE))?;
    super::check_size(&chart)?;
    let again = chart.manifest();
    if again != text {
        let at = text.bytes().zip(again.bytes()).take_while(|(a, b)| a == b).count();
        return Err(invalid("`policy lock` would not write this line").at(at..at).with_help(REWRITE));
    }
    Ok(chart)
}

fn build(root: &Map) -> Option<Chart> {
    let entries: Vec<(&String, &Map)> = list(root.get("states")?)?
        .iter()
        .map(|item| map(item)?.first_key_value().and_then(|(name, state)| Some((name, map(state)?))))
        .collect::<Option<_>>()?;
    let events: Vec<String> = list(root.get("events")?)?.iter().map(name).collect::<Option<_>>()?;
    let mut actions = BTreeSet::new();
    for (_, state) in &entries {
        let steps = map(state.get("transitions")?)?.values().filter_map(map);
        actions.extend(steps.chain([*state]).filter_map(|carrier| name(carrier.get("action")?)));
    }
    let cells = entries.len().saturating_mul(events.len());
    if entries.len() > usize::from(u16::MAX) || events.len().max(actions.len()) > MAX_NAMES || cells > MAX_CELLS {
        return None;
    }
    let mut chart = Chart {
        start: StateId::new(0),
        authored: string(root.get("state_names")?)? == "authored",
        states: Vec::new(),
        ignored: vec![false; events.len()],
        events,
        actions: actions.into_iter().collect(),
        edges: vec![None; cells],
    };
    let action = |chart: &Chart, carrier: &Map| chart.find_action(&name(carrier.get("action")?)?);
    for (key, state) in &entries {
        let accepting = *state.get("accepting")? == Value::Bool(true);
        chart.states.push(State { name: unescape(key)?, action: action(&chart, state), accepting });
    }
    chart.start = chart.find_state(&name(root.get("start")?)?)?;
    for (index, (_, state)) in entries.iter().enumerate() {
        for (event, step) in map(state.get("transitions")?)? {
            let (target, action) = match map(step) {
                Some(step) => (step.get("goto")?, action(&chart, step)),
                None => (step, None),
            };
            let cell = index * chart.events.len() + chart.find_event(&unescape(event)?)?.index();
            chart.edges[cell] = Some(Edge { target: chart.find_state(&name(target)?)?, action });
        }
    }
    Some(chart)
}

/// Whether the lists are in order without repeats, and every state can be reached.
fn is_well_formed(chart: &Chart) -> bool {
    let traces = chart.shortest_traces();
    chart.events.is_sorted_by(|a, b| a < b)
        && chart.states().all(|state| traces.reaches(state) && chart.find_state(chart.state_name(state)) == Some(state))
}

fn map(value: &Value) -> Option<&Map> {
    if let Value::Map(map) = value { Some(map) } else { None }
}

fn list(value: &Value) -> Option<&[Value]> {
    if let Value::List(list) = value { Some(list) } else { None }
}

fn string(value: &Value) -> Option<&str> {
    if let Value::String(string) = value { Some(string) } else { None }
}

fn name(value: &Value) -> Option<String> {
    unescape(string(value)?)
}
