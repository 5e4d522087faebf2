policy_core::policy!(file = "nowhere.policy");

fn main() {}
