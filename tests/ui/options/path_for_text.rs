policy_core::policy!("order.policy");

fn main() {}
