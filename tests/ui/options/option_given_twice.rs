policy_core::policy!("test(ping)", max_dfa_states = 9, max_dfa_states = 8);

fn main() {}
