#![deny(deprecated)]

policy_core::policy!("test(open) ; not(test(a) ; test(b))", allow(trap_state));

fn main() {}
