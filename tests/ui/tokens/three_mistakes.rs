policy_core::policy! {
    statechart {
        var tries = 0
        stat idle { on dial goto calling }
        state calling { after 30 goto idle }
    }
}

fn main() {}
