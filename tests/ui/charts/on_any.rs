policy_core::policy!(
    "chart {
         start a
         from a on any goto b
     }"
);

fn main() {}
