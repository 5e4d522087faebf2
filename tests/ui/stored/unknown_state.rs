policy_core::policy!(
    "test(order) ; test(approve) ; test(pay) ; act(ship)",
    migrate("v1.lock", s9 => refuse)
);

fn main() {}
