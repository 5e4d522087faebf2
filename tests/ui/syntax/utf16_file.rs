policy_core::policy!(file = "utf16.policy");

fn main() {}
