policy_core::policy!({
    statechart {
        state running { entry act(power_on) exit act(power_off) on stop goto idle after 5s goto idle }
        state idle { on go goto running }
    }
    assert always handles stop if in(running)
    assert always reachable in(idle) by timers
}, contract = "door.contract", handlers);

fn main() {}
