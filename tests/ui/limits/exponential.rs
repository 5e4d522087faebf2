policy_core::policy!("(test(a) | test(b))* ; test(a) ; any{30}");

fn main() {}
