policy_core::policy!("rule r { test(deploy) requires test(a) and test(b) }");

fn main() {}
