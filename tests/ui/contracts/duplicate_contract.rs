policy_core::contract!(
    "CONTRACT A { }
     CONTRACT A { }"
);

fn main() {}
