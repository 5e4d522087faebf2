policy_core::policy!("not(test(read)) ; test(send)", allow(not_alphabet));

fn main() {}
