policy_core::policy!("test(a) ; act(pay)", contract = "empty.contract");

fn main() {}
