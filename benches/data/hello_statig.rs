//! `hello_policy.rs` for statig.

use statig::prelude::*;

pub struct Ping;

pub struct Hello;

#[state_machine(initial = "State::waiting()")]
impl Hello {
    #[state]
    fn waiting(context: &mut bool, event: &Ping) -> Outcome<State> {
        let Ping = event;
        *context = true;
        Transition(State::done())
    }

    #[state]
    fn done() -> Outcome<State> {
        Handled
    }
}

fn main() {
    let mut acked = false;
    Hello.state_machine().handle_with_context(&Ping, &mut acked);
    assert!(acked);
}
