policy_core::policy!(
    "statechart {
         state idle { on read call(fetch) { on got call(store) { on stored  on full }  on failed } }
     }",
    handlers(async, payloads(fetch.got: String), moves(store)),
);

fn main() {}
