use super::{Log, noted};

#[test]
fn a_method_gets_the_payload_that_all_its_events_carry() {
    policy_core::policy!(
        "events text, echo, number, bare
        statechart {
            var count: 0..=9 = 0
            state open {
                on text, echo if guard(short) set(count = min(count + 1, 9)) raise(inner) act(any)
                on inner act(print) goto passing
                on number act(add) act(any)
                on bare act(plain) act(any)
            }
            state passing { always act(again) goto open }
        }",
        handlers(payloads(text: &str, echo: &'a str, number: Result<u8, ()>), asks(any(input), print(vars, now), short(vars))),
    );
    impl Handlers for Log {
        type Instant = u8;
        noted!(plain);
        fn short(&self, text: &str, vars: Vars) -> bool {
            text.len() + usize::from(vars.count) < 4
        }
        fn print(&mut self, text: &str, now: u8, vars: Vars) {
            self.note(format!("{text} {} at {now}", vars.count));
        }
        fn again(&mut self, text: &str) {
            self.note(text);
        }
        fn add(&mut self, number: &Result<u8, ()>) {
            self.note(format!("{number:?}"));
        }
        fn any(&mut self, input: Option<&Input<'_>>) {
            self.note(input.unwrap().event().name());
        }
    }
    let (mut runner, text) = (Runner::new(Log::default(), 0), String::from("abc"));
    runner.handle(Input::Text(&text), 7).unwrap();
    assert!(runner.handle(Input::Echo(&text), 8).is_err());
    let kept = Input::Number(Ok(2));
    runner.handle(&kept, 9).unwrap();
    runner.handle(Input::Bare, 9).unwrap();
    assert_eq!(runner.handlers_mut().take(), "text, abc 1 at 7, abc, Ok(2), number, plain, bare");
}

#[test]
fn the_users_own_enum_is_matched_by_name() {
    enum Message<'m> {
        Close { _why: u8 },
        Open,
        Write(&'m [u8]),
    }
    policy_core::policy!(
        "chart { start shut  from shut on open goto ready  from ready on write act(store) goto ready  from ready on close goto shut }",
        handlers(input = Message<'_>, payloads(write: &[u8])),
    );
    impl Handlers for Log {
        fn store(&mut self, bytes: &[u8]) {
            self.note(format!("{bytes:?}"));
        }
    }
    let mut runner = Runner::new(Log::default());
    assert!(runner.handle(Message::Write(&[0])).is_err());
    for message in [Message::Open, Message::Write(&[1, 2]), Message::Close { _why: 0 }] {
        runner.handle(message).unwrap();
    }
    assert_eq!((runner.machine().state(), runner.handlers_mut().take()), (State::Shut, "[1, 2]".into()));
}

#[test]
fn an_action_of_the_start_gets_no_payload() {
    policy_core::policy!(
        "statechart { state only { entry act(greet) on call goto only } }",
        handlers(payloads(call: fn(&str) -> u8))
    );
    impl Handlers for Log {
        noted!(greet);
    }
    let mut runner = Runner::new(Log::default());
    let input = Input::Call(|_| 0);
    let Input::Call(call) = input;
    runner.handle(&input).unwrap();
    assert_eq!(call("any lifetime"), 0);
    assert_eq!(runner.handlers_mut().take(), "greet, greet");
}

#[test]
fn several_names_share_a_type() {
    policy_core::policy!(
        "statechart {
            state left { on add, subtract call(check) { on odd, even act(keep) goto right } }
            state right { on add, subtract call(check) { on odd, even act(keep) goto left } }
        }",
        handlers(payloads(add | subtract: u8, check.odd | check.even: char), data(left | right: ())),
    );
    impl Handlers for Vec<char> {
        fn make_left(&mut self) {}
        fn make_right(&mut self, _: &char, (): &mut ()) {}
        fn check(&mut self, number: &u8) -> CheckOutcome {
            let outcome = if number % 2 == 1 { CheckOutcome::Odd } else { CheckOutcome::Even };
            outcome(char::from(b'0' + number))
        }
        fn keep(&mut self, digit: &char) {
            self.push(*digit);
        }
    }
    let mut runner = Runner::new(Vec::new());
    runner.handle(Input::Add(1)).unwrap();
    assert!(runner.data().right.is_some());
    runner.handle(Input::Subtract(2)).unwrap();
    assert_eq!(runner.handlers(), &['1', '2']);
}
