policy_core::policy!("ignore search; test(a)");

fn main() {}
