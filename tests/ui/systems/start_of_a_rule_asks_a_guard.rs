policy_core::policy!(
    "system {
         rule boot { statechart { state booting { always if guard(warm) goto ready  on go } state ready } }
     }"
);

fn main() {}
