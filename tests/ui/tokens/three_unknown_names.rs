policy_core::policy! {
    events dial, hang_up
    statechart {
        state idle { on dail goto calling }
        state calling { on hang_up act(bill) goto idel }
    }
    assert act(bil) requires test(dial)
}

fn main() {}
