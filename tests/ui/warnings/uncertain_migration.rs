policy_core::policy!("test(order) ; test(pay) ; test(pack) ; act(ship)", migrate("v1.lock"));

fn main() {}
