mod ping {
    policy_core::policy!("test(ping) ; ; act(ack)");
}

use ping::{Action, Event};

fn main() {
    let mut machine: ping::Machine = ping::Machine::new();
    assert_eq!(machine.step(Event::Ping), Ok(Some(Action::Ack)));
    assert_eq!(machine.state(), ping::State::S1);
}
