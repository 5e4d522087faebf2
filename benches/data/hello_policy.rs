//! The hello that `src/build_time.rs` builds.

policy_core::policy!("test(ping) ; act(ack)");

fn main() {
    let mut machine = Machine::new();
    assert_eq!(machine.step(Event::Ping), Ok(Some(Action::Ack)));
}
