//! smlang. Its actions are methods. They report through a temporary context, so the machine stays one byte.

use super::{Parts, Spelled, enumeration, lines, variant};
use crate::Graph;

pub(super) fn parts(graph: &Graph) -> Parts {
    let first = graph.edges.iter().position(|edge| edge.from == graph.start);
    let transitions = lines(graph.edges.iter().enumerate(), |(index, edge)| {
        let Spelled { from, event, to, .. } = Spelled::new(graph, edge);
        let star = if Some(index) == first { "*" } else { "" };
        let action = edge.action.map_or(String::new(), |action| format!("/ {}", graph.actions[action]));
        format!("{star}{from} + {event} {action} = {to},")
    });
    let methods = lines(&graph.actions, |action| {
        format!(
            "fn {action}(&mut self, proposed: &mut Option<Action>) -> Result<(), ()> {{
                *proposed = Some(Action::{});
                Ok(())
            }}",
            variant(action)
        )
    });
    Parts {
        items: format!(
            "{}
            smlang::statemachine! {{
                derive_events: [Clone, Copy],
                temporary_context: &mut Option<Action>,
                transitions: {{ {transitions} }}
            }}
            pub struct Context;
            impl StateMachineContext for Context {{ {methods} }}
            pub use Events as Event;
            pub type Machine = StateMachine<Context>;",
            enumeration("Action", &graph.actions)
        ),
        new: "StateMachine::new(Context)".to_owned(),
        step: "let mut proposed = None;
            machine.process_event(&mut proposed, event).map_err(drop)?;
            Ok(proposed)"
            .to_owned(),
    }
}
