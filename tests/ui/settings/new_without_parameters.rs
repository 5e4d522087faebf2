policy_core::policy!(
    "param muted: bool
     statechart {
         state idle { on ring if not muted act(bell) }
     }"
);

fn main() {
    let _ = Machine::new();
}
