policy_core::policy!(r#"test("low)"#);

fn main() {}
