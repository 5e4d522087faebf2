policy_core::policy!(
    "statechart {
         state polling { always call(status) { on ready  on busy } }
     }"
);

fn main() {}
