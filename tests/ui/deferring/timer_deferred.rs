policy_core::policy!(
    "statechart {
         state up { every 1s as tick act(log)  state busy { defer tick  on free goto idle } state idle }
     }"
);

fn main() {}
