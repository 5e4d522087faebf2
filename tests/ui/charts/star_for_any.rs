policy_core::policy!("chart { start a  from * on go goto a }");

fn main() {}
