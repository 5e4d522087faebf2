policy_core::policy!(
    "(test(submit) ; test(approve)? ; test(ship) ; act(provision))*
     assert never test(submit) after act(provision)"
);

fn main() {}
