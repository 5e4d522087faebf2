policy_core::policy!(
    "statechart {
         state idle { on read call(fetch) { on got act(show)  on failed } }
     }",
    handlers(payloads(fetch.got: &[u8])),
);

fn main() {}
