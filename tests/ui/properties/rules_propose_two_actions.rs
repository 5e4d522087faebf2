policy_core::policy!(
    "rule shop { test(order) ; test(pay) ; act(ship) }
     rule fraud { test(pay) ; act(hold) }"
);

fn main() {}
