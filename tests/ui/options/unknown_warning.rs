policy_core::policy!("test(ping)", allow(no_progres));

fn main() {}
