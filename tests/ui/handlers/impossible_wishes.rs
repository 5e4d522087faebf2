mod async_guard {
    policy_core::policy!("statechart { state idle { on go if guard(fits) } }", handlers(async(fits)));
}

mod payload_of_a_timer {
    policy_core::policy!("statechart { state idle { after 1s as tick } }", handlers(payloads(tick: u8)));
}

mod no_variables {
    policy_core::policy!("test(offer) ; act(take)", handlers(asks(take(vars))));
}

mod input_of_a_duration {
    policy_core::policy!("statechart { state idle { after pause } }", handlers(asks(pause(input))));
}

mod entered_twice {
    policy_core::policy!(
        "statechart {
            state idle { on go act(begin) raise(again) goto busy }
            state busy { on again goto busy }
        }",
        handlers(fallible, data(busy: u8)),
    );
}

mod send_without_async {
    policy_core::policy!("test(offer) ; act(take)", handlers(send));
}

fn main() {}
