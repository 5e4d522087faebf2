policy_core::policy!("test(order) ; test(approve) ; test(pay) ; act(ship)", lock = "v1.lock");

fn main() {}
