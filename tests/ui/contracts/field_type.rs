policy_core::contract!(
    "CONTRACT A { CONTEXT { ENTITIES { n: int } } }
     CONTRACT B { CONTEXT { ENTITIES { n: float } } }"
);

fn main() {}
