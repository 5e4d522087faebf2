policy_core::policy! {
    statechart {
        parallel link {
            state left { state left_down { on l if not in(right_up) goto left_up } state left_up { on l goto left_down } }
            state right { state right_down { on r if not in(left_up) goto right_up } state right_up { on r goto right_down } }
        }
    }
    assert always reachable in(left_up) and in(right_up)
}

fn main() {}
