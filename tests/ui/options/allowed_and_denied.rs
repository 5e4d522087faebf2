policy_core::policy!("test(ping)", allow(trap_state), deny(trap_state));

fn main() {}
