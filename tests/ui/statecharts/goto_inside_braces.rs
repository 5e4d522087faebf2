policy_core::policy!(
    "statechart {
         state idle { on go if guard(ready) { goto busy } }
         state busy
     }"
);

fn main() {}
