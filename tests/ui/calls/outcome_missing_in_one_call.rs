policy_core::policy!(
    "statechart {
         state idle {
             on send call(start) { on started  on busy }
             on probe call(start) { on started }
         }
     }"
);

fn main() {}
