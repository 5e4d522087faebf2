policy_core::policy!(
    "events order, paid
     system {
         rule till { statechart { state open { on order raise(paid) on paid act(ship) } } }
         rule once { test(paid)? }
     }"
);

fn main() {}
