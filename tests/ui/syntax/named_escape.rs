policy_core::policy!(r#"test("\N{BULLET}")"#);

fn main() {}
