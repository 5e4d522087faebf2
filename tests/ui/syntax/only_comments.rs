policy_core::policy!("# to do");

fn main() {}
