policy_core::policy!("chart { start run  state fault act(off)  from run on heat goto fault  from run on stall act(log) goto fault }");

fn main() {}
