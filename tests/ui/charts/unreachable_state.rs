policy_core::policy!(
    "chart {
         start closed
         from closed on open goto opened
         from opend on close goto closed
     }"
);

fn main() {}
