policy_core::policy!(file = "three_mistakes.policy");

fn main() {}
