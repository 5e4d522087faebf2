policy_core::policy!(
    "let more = test(a) | test(b) ; more
     more"
);

fn main() {}
