policy_core::policy!("test(ping)", rename(ping = A, ping = B));

fn main() {}
