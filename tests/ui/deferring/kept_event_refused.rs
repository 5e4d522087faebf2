policy_core::policy!(
    "statechart {
         state idle { on send goto sending }
         state sending { defer send  on sent goto idle  on fault goto broken }
         state broken { on reset goto idle }
     }"
);

fn main() {}
