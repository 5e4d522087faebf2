policy_core::policy!(
    "let hello = test(a)
     helo*"
);

fn main() {}
