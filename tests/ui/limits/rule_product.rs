policy_core::policy!(
    "rule a { test(a){20} }
     rule b { test(b){20} }"
);

fn main() {}
