policy_core::policy!(
    "param muted: bool = false
     statechart {
         state idle { on ring if not muted act(bell) }
     }"
);

fn main() {}
