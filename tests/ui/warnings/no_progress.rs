#![deny(deprecated)]

policy_core::policy!("test(open) ; (test(a) ; act(x))? ; test(b)*");

fn main() {}
