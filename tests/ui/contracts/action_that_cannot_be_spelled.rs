policy_core::policy!(r#"test(a) ; act(pay) ; test(b) ; act("pay-reviewed")"#, contract = "refund.contract");

fn main() {}
