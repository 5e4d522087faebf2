policy_core::policy!("test(login) ; act(admit)?");

fn main() {}
