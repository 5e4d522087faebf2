policy_core::policy!(
    "let spare = test(b)
     test(a)",
    deny(unused_fragment)
);

fn main() {}
