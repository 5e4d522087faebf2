policy_core::policy!("(test(a) ; (test(b) ; (test(c) ; test(d)*)*)*)*");

fn main() {}
