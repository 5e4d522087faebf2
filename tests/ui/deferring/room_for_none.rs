policy_core::policy!(
    "statechart {
         state idle { on send goto sending }
         state sending { defer send up to 0  on sent goto idle }
     }"
);

fn main() {}
