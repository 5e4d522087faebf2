policy_core::policy!(
    "param port: 0..=65535
     statechart {
         state idle { on ring if port > 1023 act(bell) }
     }"
);

fn main() {}
