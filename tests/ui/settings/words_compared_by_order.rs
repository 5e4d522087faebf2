policy_core::policy!(
    "statechart {
         var gear: [slow, fast] = slow
         state idle { on shift if gear < fast set(gear = fast) }
     }"
);

fn main() {}
