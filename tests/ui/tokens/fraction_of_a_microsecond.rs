policy_core::policy!(statechart { state idle { after 1.5us goto idle } });

fn main() {}
