#![deny(deprecated)]

policy_core::policy!(
    "let spare = test(b)
     test(a)"
);

fn main() {}
