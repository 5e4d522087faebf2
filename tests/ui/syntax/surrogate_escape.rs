policy_core::policy!(r#"test("\ud800")"#);

fn main() {}
