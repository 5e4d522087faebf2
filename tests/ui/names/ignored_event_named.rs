policy_core::policy!(
    "ignore search
     test(search) ; act(log)"
);

fn main() {}
