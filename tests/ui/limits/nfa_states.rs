policy_core::policy!(
    "(test(submit) ; (test(approve) ; act(provision) | test(reject) ; act(close)))*",
    max_nfa_states = 10
);

fn main() {}
