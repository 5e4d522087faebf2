policy_core::policy!("test(login) ; (test(pay) ; act(ship) | test(pay) ; act(hold))");

fn main() {}
