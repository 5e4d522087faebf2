policy_core::policy!("test(ping)", max_dfa_state = 9);

fn main() {}
