policy_core::policy!(r#"rule guard { test("delete_*") requires test(confirm) }"#);

fn main() {}
