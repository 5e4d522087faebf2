policy_core::policy!("test(a){3,2}");

fn main() {}
