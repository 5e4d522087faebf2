policy_core::policy!("test(a) ; except(a)");

fn main() {}
