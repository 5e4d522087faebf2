policy_core::policy!(
    "statechart {
         state idle { on send call(tx) { on done  on busy }  on tx_done act(log) }
     }"
);

fn main() {}
