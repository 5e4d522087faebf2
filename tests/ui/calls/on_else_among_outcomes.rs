policy_core::policy!(
    "statechart {
         state idle { on send call(start) { on started  on else act(give_up) } }
     }"
);

fn main() {}
