policy_core::policy!(
    "param muted: bool
     statechart {
         state idle { on hush set(muted = true) }
     }"
);

fn main() {}
