policy_core::policy!(
    "const PAUSE = 1s
     const PAUSE = 2s
     statechart {
         state idle { after PAUSE act(wake) }
     }"
);

fn main() {}
