policy_core::policy!(
    "tset(submit) ;
     test(approve ;
     act(provision, notify)"
);

fn main() {}
