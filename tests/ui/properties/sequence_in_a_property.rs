policy_core::policy!(
    "(test(submit) ; test(approve)? ; test(ship) ; act(provision))*
     assert never test(submit) ; test(ship) before test(approve)"
);

fn main() {}
