#![deny(deprecated)]

policy_core::policy!(
    "chart {
         start waiting
         from waiting on go goto running
         from running on stop goto wating
     }"
);

fn main() {}
