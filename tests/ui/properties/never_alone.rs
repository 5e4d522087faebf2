policy_core::policy!("rule r { never test(rm) }");

fn main() {}
