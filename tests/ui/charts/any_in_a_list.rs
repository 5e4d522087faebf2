policy_core::policy!(
    "chart {
         start a
         from a, any on go goto b
     }"
);

fn main() {}
