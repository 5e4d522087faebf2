policy_core::policy!(
    "chart {
         from a on go goto b
     }"
);

fn main() {}
