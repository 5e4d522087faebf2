//! Writes a chart's manifest. Every build hashes one, so it goes straight to text.

use super::names::escape;
use super::{FORMAT, MAX_MANIFEST_BYTES, MAX_NAME_BYTES, check_length, statechart};
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::{ActionId, Chart, EventId, Origin};
use crate::prml::render_string;

pub(super) fn manifest(chart: &Chart) -> String {
    match &chart.origin {
        Origin::Generated | Origin::Authored => {
            let mut text = String::new();
            write(chart, &mut |pieces| {
                for piece in pieces {
                    text.push_str(piece);
                }
            });
            text
        }
        Origin::Statechart(statechart) => statechart::manifest(chart, &statechart.hierarchy),
    }
}

pub(super) fn check_size(chart: &Chart) -> Result<(), Diagnostic> {
    match chart.origin {
        Origin::Generated | Origin::Authored => check_flat_size(chart),
        Origin::Statechart(_) => check_length(&manifest(chart), MAX_NAME_BYTES, "statechart"),
    }
}

fn check_flat_size(chart: &Chart) -> Result<(), Diagnostic> {
    let mut bytes = 0_usize;
    let name_bytes = write(chart, &mut |pieces| {
        for piece in pieces {
            bytes = bytes.saturating_add(piece.len());
        }
    });
    let message = if bytes > MAX_MANIFEST_BYTES {
        "the policy's manifest would be larger than 56 MiB"
    } else if name_bytes > MAX_NAME_BYTES {
        "the policy's names would take more than 4 MiB in its manifest"
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(Kind::TableLimit, message)
        .with_help("it spells out the names of every transition; shorten them, or split the policy"))
}

/// Returns how many bytes the names take, each spelled once.
fn write(chart: &Chart, line: &mut dyn FnMut(&[&str])) -> usize {
    let scalar = |name: &String| render_string(&escape(name));
    let states: Vec<String> = chart.states.iter().map(|state| scalar(&state.name)).collect();
    let escaped: Vec<String> = chart.events.iter().map(|name| escape(name)).collect();
    let events: Vec<String> = escaped.iter().map(|name| render_string(name)).collect();
    let actions: Vec<String> = chart.actions.iter().map(scalar).collect();
    let action = |action: Option<ActionId>| action.map(|action| actions[action.index()].as_str());
    // Keys go by their escaped bytes, which is not always the order of the names.
    let mut keys: Vec<EventId> = chart.events().collect();
    keys.sort_by_key(|event| &escaped[event.index()]);

    line(&["events:", if events.is_empty() { " []\n" } else { "\n" }]);
    for event in &events {
        line(&["- ", event, "\n"]);
    }
    line(&["format: ", FORMAT, "\nstart: ", &states[chart.start.index()], "\n"]);
    line(&["state_names: ", if chart.has_authored_states() { "authored" } else { "generated" }, "\nstates:\n"]);
    for state in chart.states() {
        let accepting = if chart.is_accepting(state) { "true" } else { "false" };
        line(&["- ", &states[state.index()], ":\n    accepting: ", accepting, "\n"]);
        if let Some(action) = action(chart.action_of(state)) {
            line(&["    action: ", action, "\n"]);
        }
        line(&["    transitions:", if chart.row(state).is_empty() { " {}\n" } else { "\n" }]);
        for &event in &keys {
            let [step] = chart.cell(state, event) else { continue };
            let event = &events[event.index()];
            let target = &states[step.target.index()];
            match action(chart.proposals(step).first().copied()) {
                Some(action) => {
                    line(&["      ", event, ":\n        action: ", action, "\n        goto: ", target, "\n"]);
                }
                None => line(&["      ", event, ": ", target, "\n"]),
            }
        }
    }
    let bytes = |names: &[String]| names.iter().map(String::len).sum::<usize>();
    bytes(&states) + bytes(&events) + bytes(&actions)
}
