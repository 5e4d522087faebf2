policy_core::policy!(
    "system {
         rule radio { statechart { state idle { on send call(start) { on started  on busy } } } }
     }"
);

fn main() {}
