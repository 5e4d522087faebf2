policy_core::policy!("test(ping)", rename(ping = ALL));

fn main() {}
