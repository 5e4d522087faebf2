policy_core::policy!(file = "mistake.policy");

fn main() {}
