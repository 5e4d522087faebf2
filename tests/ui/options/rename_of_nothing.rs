policy_core::policy!("test(ping)", rename(pnig = Hello));

fn main() {}
