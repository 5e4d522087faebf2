policy_core::policy!("test(ping)", max_dfa_states = 65536);

fn main() {}
