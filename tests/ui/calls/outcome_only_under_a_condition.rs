policy_core::policy!(
    "statechart {
         state idle { on send call(start) { on started  on busy if guard(patient) act(wait) } }
     }"
);

fn main() {}
