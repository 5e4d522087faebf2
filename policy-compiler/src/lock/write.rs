//! Writes a chart's manifest. Every build hashes one, so it goes straight to text.

use super::names::escape;
use super::{FORMAT, MAX_MANIFEST_BYTES, MAX_NAME_BYTES};
use crate::chart::{ActionId, Chart, EventId};
use crate::diagnostic::{Diagnostic, Kind};
use crate::prml::render_string;

pub(super) fn manifest(chart: &Chart) -> String {
    let mut text = String::new();
    write(chart, &mut |pieces| {
        for piece in pieces {
            text.push_str(piece);
        }
    });
    text
}

/// Long names on many edges could make a manifest too large to hash, or to read back.
pub(crate) fn check_size(chart: &Chart) -> Result<(), Diagnostic> {
    if let Some(system) = chart.system() {
        system
            .members
            .iter()
            .filter(|member| member.property.is_none())
            .try_for_each(|member| check_size(&member.chart))?;
        let error = Diagnostic::new(Kind::TableLimit, "the system's manifest would be larger than 56 MiB");
        return if chart.manifest().len() > MAX_MANIFEST_BYTES {
            Err(error.with_help("shorten its names, or split it"))
        } else {
            Ok(())
        };
    }
    if chart.statechart.is_some() {
        let error = Diagnostic::new(Kind::TableLimit, "the statechart's manifest would be larger than 4 MiB");
        return if chart.manifest().len() > MAX_NAME_BYTES {
            Err(error.with_help("shorten its names, or split it"))
        } else {
            Ok(())
        };
    }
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
    line(&["state_names: ", if chart.authored { "authored" } else { "generated" }, "\nstates:\n"]);
    for state in chart.states() {
        let accepting = if chart.is_accepting(state) { "true" } else { "false" };
        line(&["- ", &states[state.index()], ":\n    accepting: ", accepting, "\n"]);
        if let Some(action) = action(chart.action_of(state)) {
            line(&["    action: ", action, "\n"]);
        }
        line(&["    transitions:", if chart.row(state).is_empty() { " {}\n" } else { "\n" }]);
        for &event in &keys {
            let Some(edge) = chart.edge(state, event) else { continue };
            let event = &events[event.index()];
            let target = &states[edge.target.index()];
            match action(edge.action) {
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
