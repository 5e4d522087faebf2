policy_core::policy!("rule r { test(pay) requires test(order) }", contract = "refund.contract");

fn main() {}
