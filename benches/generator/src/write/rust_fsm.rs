//! rust-fsm. Its outputs are our actions.

use super::{Parts, Spelled, enumeration, lines, variant};
use crate::Graph;

pub(super) fn parts(graph: &Graph) -> Parts {
    let transitions = lines(&graph.edges, |edge| {
        let Spelled { from, event, action, to } = Spelled::new(graph, edge);
        format!("{from}({event}) => {to} {},", action.map_or(String::new(), |action| format!("[{action}]")))
    });
    Parts {
        items: format!(
            "{}{}
            rust_fsm::state_machine! {{
                #[state_machine(input(super::Event), output(super::Action))]
                pub chart({})
                {transitions}
            }}
            pub type Machine = chart::StateMachine;",
            enumeration("Event", &graph.events),
            enumeration("Action", &graph.actions),
            variant(&graph.states[graph.start])
        ),
        new: "Machine::new()".to_owned(),
        step: "machine.consume(&event).map_err(drop)".to_owned(),
    }
}
