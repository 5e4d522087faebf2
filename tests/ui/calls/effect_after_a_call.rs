policy_core::policy!(
    "statechart {
         state idle { on send call(start) { on started  on busy } act(log) }
     }"
);

fn main() {}
