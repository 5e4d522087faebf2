policy_core::policy!("let hello = test(a)");

fn main() {}
