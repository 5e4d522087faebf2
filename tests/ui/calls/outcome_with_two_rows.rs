policy_core::policy!(
    "statechart {
         state idle { on send call(start) { on busy act(wait)  on busy act(give_up) } }
     }"
);

fn main() {}
