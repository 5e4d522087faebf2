policy_core::policy!(
    "rule tools { (test(send_mail) | test(approve))* }
     rule mail { test(send_mial) requires test(approve) }"
);

fn main() {}
