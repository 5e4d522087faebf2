policy_core::policy!("test(a){1000000}");

fn main() {}
