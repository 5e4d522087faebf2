policy_core::policy!(
    "test(order) ; test(pay) ; act(ship)",
    migrate("v1.lock", s1 => s0)
);

fn main() {}
