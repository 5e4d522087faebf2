policy_core::policy!("test(a) # then\r; act(b)");

fn main() {}
