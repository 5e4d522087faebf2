#![deny(deprecated)]

policy_core::policy!("not(any* ; test(a) ; test(b) ; any*)");

fn main() {}
