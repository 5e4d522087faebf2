policy_core::policy! {
    latency 5ms
    statechart {
        state running { on halt goto slowing }
        state slowing { after 60ms goto holding }
        state holding { after 30ms act(clamp) goto still }
        state still
    }
    assert test(halt) leads to act(clamp) within 95ms
}

fn main() {}
