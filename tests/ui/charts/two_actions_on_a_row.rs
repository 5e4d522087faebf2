policy_core::policy!("chart { start a  from a on go act(x) act(y) }");

fn main() {}
