//! No library: one `match` on the state and the event.

use super::{Parts, Spelled, enumeration, lines, variant};
use crate::Graph;

pub(super) fn parts(graph: &Graph) -> Parts {
    let arms = lines(&graph.edges, |edge| {
        let Spelled { from, event, action, to } = Spelled::new(graph, edge);
        let action = action.map_or("None".to_owned(), |action| format!("Some(Action::{action})"));
        format!("(Machine::{from}, Event::{event}) => (Machine::{to}, {action}),")
    });
    let enums = [("Machine", &graph.states), ("Event", &graph.events), ("Action", &graph.actions)];
    Parts {
        items: lines(enums, |(name, values)| enumeration(name, values)),
        new: format!("Machine::{}", variant(&graph.states[graph.start])),
        step: format!(
            "let (next, action) = match (*machine, event) {{
                {arms}
                _ => return Err(()),
            }};
            *machine = next;
            Ok(action)"
        ),
    }
}
