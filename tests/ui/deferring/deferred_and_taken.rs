policy_core::policy!(
    "statechart {
         state idle { on send goto sending }
         state sending { defer send  on send act(log)  on sent goto idle }
     }"
);

fn main() {}
