policy_core::policy!(
    "const fingerprint = 5
     statechart {
         state idle { on poke }
     }"
);

fn main() {}
