policy_core::policy!(
    "statechart {
         state idle { entry call(start) { on started  on busy } }
     }"
);

fn main() {}
