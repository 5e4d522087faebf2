policy_core::policy!("test(approve){2,3} ; act(pay)");

fn main() {}
