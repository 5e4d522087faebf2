#![deny(deprecated)]

policy_core::policy!("act(hello) ; test(a)");

fn main() {}
