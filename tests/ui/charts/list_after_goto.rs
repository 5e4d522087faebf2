policy_core::policy!(
    "chart {
         start a
         from a on go goto b, c
     }"
);

fn main() {}
