policy_core::policy!(
    "let x = test(a)
     let x = test(b)
     x"
);

fn main() {}
