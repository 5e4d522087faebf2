policy_core::policy!("test(order) ; test(approve) ; test(pay) ; act(ship)", migrate("v1.lock", s3 => s4));

fn main() {}
