policy_core::policy!(
    "(test(submit) ; (test(approve) ; act(provision) | test(reject) ; act(close)))*",
    max_dfa_states = 4
);

fn main() {}
