policy_core::policy!("chart { start safe  from safe on arm  from any on fire refuse }  assert test(fire) requires test(arm)");

fn main() {}
