policy_core::policy!(
    "statechart {
         state idle { on send call(start) { on started  on busy }  on force act(start) }
     }"
);

fn main() {}
