policy_core::policy!({
    statechart {
        state run { entry act(motor_on) on report act(log) on estop goto off exit act(motor_off) }
        state off
    }
    assert always handles estop if in(run)
}, handlers(fallible(log)));

fn main() {}
