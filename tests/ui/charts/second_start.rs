policy_core::policy!(
    "chart {
         start a
         start b
     }"
);

fn main() {}
