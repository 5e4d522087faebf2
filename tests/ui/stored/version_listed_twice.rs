policy_core::policy!("test(order) ; test(pay) ; act(ship) ; test(deliver)", migrate("v1.lock"), migrate("v1.lock"));

fn main() {}
