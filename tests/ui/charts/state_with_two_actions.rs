policy_core::policy!(
    "chart {
         start a
         from a on go goto b
         state b act(x)
         state b act(y)
     }"
);

fn main() {}
