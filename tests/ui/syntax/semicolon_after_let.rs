policy_core::policy!(
    "let hello = test(a) ; act(b);
     hello*"
);

fn main() {}
