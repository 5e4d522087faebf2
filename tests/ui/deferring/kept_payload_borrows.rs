policy_core::policy!(
    "statechart {
         state idle { on send act(transmit) goto sending }
         state sending { defer send  on sent goto idle }
     }",
    handlers(payloads(send: &[u8])),
);

fn main() {}
