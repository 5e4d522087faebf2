policy_core::policy!("test(order) ; test(pay) ; act(ship)", lock = "host.lock");

fn main() {}
