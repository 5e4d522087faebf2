policy_core::policy!("let host = test(a) | test(b)  host ; act(x)");

fn main() {}
