policy_core::policy!("test(order) ; test(pay) ; act(ship)", lock = "mistake.policy");

fn main() {}
