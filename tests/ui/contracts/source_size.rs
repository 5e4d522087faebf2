policy_core::contract!("");

fn main() {}
