policy_core::policy!(
    "rule r { test(a) }
     rule r { test(b) }"
);

fn main() {}
