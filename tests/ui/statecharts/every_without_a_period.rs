policy_core::policy!(
    "statechart {
         state idle { every 0s act(ping) }
     }"
);

fn main() {}
