policy_core::policy!(
    "statechart {
         state idle { on go act(unlock) goto checking }
         state checking { always if guard(unlocked) goto open else goto idle }
         state open
     }"
);

fn main() {}
