#![deny(deprecated)]

policy_core::policy!("test(order) ; test(pay) ; act(ship)", lock = "v1.lock");

fn main() {}
