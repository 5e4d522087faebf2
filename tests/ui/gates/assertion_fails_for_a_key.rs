policy_core::policy! {
    events approve(order: text(24)), refund(order: text(24))
    system { rule approved { test(refund) requires test(approve) } }
    assert per order test(refund) requires test(approve)
}

fn main() {}
