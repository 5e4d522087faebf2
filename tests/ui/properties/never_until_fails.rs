policy_core::policy!(
    "(test(submit) ; test(approve)? ; test(ship) ; act(provision))*
     assert never test(ship) after test(submit) until test(approve)"
);

fn main() {}
