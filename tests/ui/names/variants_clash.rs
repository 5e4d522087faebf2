policy_core::policy!(r#"test("low-risk") | test(low_risk)"#);

fn main() {}
