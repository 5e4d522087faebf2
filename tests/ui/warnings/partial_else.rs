policy_core::policy!(
    "rule lockout { chart { start open  from open on fail goto locked  from locked on else refuse } }
     rule work { test(read)* }"
);

fn main() {}
