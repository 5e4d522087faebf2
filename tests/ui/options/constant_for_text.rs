policy_core::policy!(TEXT);

fn main() {}
