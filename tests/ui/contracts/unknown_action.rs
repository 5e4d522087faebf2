policy_core::policy!("test(a) ; act(pay) ; test(b) ; act(pay_reviewd)", contract = "refund.contract");

fn main() {}
