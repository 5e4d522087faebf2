policy_core::policy!(
    "let any = test(a)
     any"
);

fn main() {}
