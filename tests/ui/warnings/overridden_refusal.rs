policy_core::policy!(
    "chart {
         start idle
         from idle on fail goto locked
         from any on login act(admit) goto idle
         from locked on else refuse
     }"
);

fn main() {}
