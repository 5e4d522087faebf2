policy_core::policy!(
    "statechart {
         on login act(admit) goto open
         state open { on fail goto locked }
         state locked { on else refuse }
     }"
);

fn main() {}
