policy_core::policy!(
    "const TRIES = 3
     statechart {
         var n: 0..=TRYS = 0
         state idle { on retry set(n = min(n + 1, TRIES)) }
     }"
);

fn main() {}
