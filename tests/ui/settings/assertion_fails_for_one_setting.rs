policy_core::policy!(
    "param muted: bool
     param level: 0..=2
     statechart {
         state idle { on ring if not muted or level == 2 act(bell) }
     }
     assert act(bell) only if not muted"
);

fn main() {}
