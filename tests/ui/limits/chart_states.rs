policy_core::policy!("chart { start a  from a on go goto b  from b on go goto c }", max_dfa_states = 2);

fn main() {}
