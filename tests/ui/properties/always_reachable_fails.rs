policy_core::policy!(
    "test(work)* ; test(quit)
     assert always reachable test(work)"
);

fn main() {}
