policy_core::policy!("test(a)\u{a0}; act(b)");

fn main() {}
