policy_core::policy!("test(“low risk”)");

fn main() {}
