policy_core::policy!("rule r { act(ship) requires test(pay) }");

fn main() {}
