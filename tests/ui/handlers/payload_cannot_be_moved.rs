mod into_a_guard {
    policy_core::policy!(
        "statechart { state idle { on job if guard(fits) } }",
        handlers(payloads(job: String), moves(fits)),
    );
}

mod one_event_has_none {
    policy_core::policy!(
        "statechart { state idle { on job, retry act(send) } }",
        handlers(payloads(job: String), moves(send)),
    );
}

mod twice {
    policy_core::policy!(
        "statechart { state idle { on job act(send) act(store) } }",
        handlers(payloads(job: String), moves(send, store)),
    );
}

mod before_a_method_that_asks_for_the_input {
    policy_core::policy!(
        "statechart { state idle { on job act(send) act(log) } }",
        handlers(payloads(job: String), moves(send), asks(log(input))),
    );
}

mod lent_to_a_method_that_asks_for_the_input {
    policy_core::policy!("test(offer) ; act(fill)", handlers(payloads(offer: &mut [u8]), asks(fill(input))));
}

fn main() {}
