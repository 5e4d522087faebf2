//! statig. It returns nothing, so handlers reply through the context. The machine is initialized up
//! front, which spares each event the lazy machine's check.

use super::{Parts, Spelled, enumeration, lines};
use crate::{Edge, Graph};

pub(super) fn parts(graph: &Graph) -> Parts {
    let method = |state: usize| format!("in_{}", graph.states[state].to_lowercase());
    let arm = |edge: &Edge| {
        let Spelled { event, action, .. } = Spelled::new(graph, edge);
        let reply = action.map_or(String::new(), |action| format!("*context = Ok(Some(Action::{action}));"));
        let outcome = if edge.to == edge.from {
            "Handled".to_owned()
        } else {
            format!("Transition(State::{}())", method(edge.to))
        };
        format!("Event::{event} => {{ {reply} {outcome} }}")
    };
    let handlers = lines(graph.rows().iter().enumerate(), |(state, row)| {
        format!(
            "#[state]
            fn {}(context: &mut Reply, event: &Event) -> Outcome<State> {{
                match event {{
                    {}
                    _ => {{ *context = Err(()); Handled }}
                }}
            }}",
            method(state),
            lines(row, arm)
        )
    });
    Parts {
        items: format!(
            "use statig::prelude::*;
            {}{}
            type Reply = Result<Option<Action>, ()>;
            pub struct Handlers;
            #[state_machine(initial = \"State::{}()\")]
            impl Handlers {{ {handlers} }}
            pub type Machine = statig::blocking::InitializedStateMachine<Handlers>;",
            enumeration("Event", &graph.events),
            enumeration("Action", &graph.actions),
            method(graph.start)
        ),
        new: "Handlers.uninitialized_state_machine().init_with_context(&mut Ok(None))".to_owned(),
        step: "let mut reply = Ok(None);
            machine.handle_with_context(&event, &mut reply);
            reply"
            .to_owned(),
    }
}
