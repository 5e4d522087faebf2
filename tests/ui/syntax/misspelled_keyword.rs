policy_core::policy!("tset(a) ; act(b)");

fn main() {}
