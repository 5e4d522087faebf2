policy_core::policy!(
    "let one = two
     let two = test(a)
     one"
);

fn main() {}
