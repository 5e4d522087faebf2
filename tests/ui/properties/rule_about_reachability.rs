policy_core::policy!("rule r { always reachable test(a) }");

fn main() {}
