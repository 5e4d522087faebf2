policy_core::policy!(
    "statechart {
         var gear: [slow, fast] = slow
         state idle { on shift set(gear = fsat) }
     }"
);

fn main() {}
