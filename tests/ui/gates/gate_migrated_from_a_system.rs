policy_core::policy!("system { rule few { at most 3 test(send) } }", migrate("gate.lock"));

fn main() {}
