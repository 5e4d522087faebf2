policy_core::policy!("test(a) act(b)");

fn main() {}
