policy_core::policy!(
    "(test(submit) ; test(approve)? ; test(ship) ; act(provision))*
     assert never test(provision) before test(submit)"
);

fn main() {}
