policy_core::policy!(r#"test("\x4")"#);

fn main() {}
