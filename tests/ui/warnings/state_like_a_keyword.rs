policy_core::policy!("chart { start idle  from idle on pause goto any }");

fn main() {}
