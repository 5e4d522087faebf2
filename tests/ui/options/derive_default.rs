policy_core::policy!("test(ping)", derive(Default));

fn main() {}
