policy_core::policy! {
    statechart {
        state session {
            after 10s as give_up goto failed
            state asking { entry act(ask)  after 1s goto session }
        }
        final failed
    }
}

fn main() {}
