policy_core::policy!("rule r { test(b) requires test(a)  test(c) requires test(a) }");

fn main() {}
