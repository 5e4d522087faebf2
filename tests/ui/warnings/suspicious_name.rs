policy_core::policy!("ignore wipe  rule guard { test(wipr) requires test(confirm) }");

fn main() {}
