policy_core::policy!("chart { start a  from a on order goto b  from b on pay act(ship) goto c }", lock = "v1.lock");

fn main() {}
