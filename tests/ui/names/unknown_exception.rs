policy_core::policy!("test(read) ; except(raed)");

fn main() {}
