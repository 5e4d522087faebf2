policy_core::policy!(
    "chart {
         start idle
         from idle on go goto busy
         from idle, busy on go refuse
     }"
);

fn main() {}
