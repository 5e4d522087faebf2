policy_core::policy!(
    "statechart {
         state idle { every pause act(ping) }
     }"
);

fn main() {}
