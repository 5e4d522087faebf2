policy_core::policy!(
    "const PAUSE = 5
     statechart {
         state idle { after PAUSE act(wake) }
     }"
);

fn main() {}
