use std::rc::Rc;

use super::Log;

const TEXT: &str = include_str!("lease.policy");

policy_core::policy!(
    file = "tests/product/handlers/lease.policy",
    handlers(payloads(ack: Rc<str>), data(bound: Rc<str>, resting: String), asks(report(bound))),
);

impl Handlers for Log {
    fn make_bound(&mut self, name: &Rc<str>) -> Rc<str> {
        self.note(format!("make {name}"));
        Rc::clone(name)
    }
    fn make_resting(&mut self, lease: &mut Rc<str>) -> String {
        format!("after {lease}")
    }
    fn is_good(&self, lease: &Rc<str>) -> bool {
        &**lease != "bad"
    }
    fn configure(&mut self, _: &Rc<str>, lease: &mut Rc<str>) {
        self.note(format!("configure {lease}"));
    }
    fn deconfigure(&mut self, lease: &mut Rc<str>) {
        self.note(format!("deconfigure {lease}"));
    }
    fn send_release(&mut self, lease: &mut Rc<str>) {
        self.note(format!("release {lease}"));
    }
    fn report(&mut self, lease: Option<&mut Rc<str>>) {
        self.note(format!("{lease:?}"));
    }
}

#[test]
fn a_value_lives_from_entry_to_the_end_of_the_step_that_leaves() {
    let (mut runner, first, second) = (Runner::new(Log::default()), Rc::from("a"), Rc::from("b"));
    for input in [Input::Ask, Input::Ack(Rc::clone(&first)), Input::Ask, Input::Ack(Rc::clone(&second))] {
        runner.handle(input).unwrap();
    }
    assert_eq!(
        runner.handlers_mut().take(),
        r#"None, make a, configure a, Some("a"), deconfigure a, make b, configure b"#
    );
    assert_eq!((Rc::strong_count(&first), Rc::strong_count(&second)), (1, 2));
    runner.handle(Input::Release).unwrap();
    assert_eq!(runner.handlers_mut().take(), "deconfigure b, release b");
    assert_eq!((Rc::strong_count(&second), runner.data().resting.map(String::as_str)), (1, Some("after b")));
}

#[test]
fn a_guard_sees_the_value_from_before_the_step() {
    let mut runner = Runner::new(Log::default());
    runner.handle(Input::Ack("good".into())).unwrap();
    *runner.data_mut().bound.unwrap() = "bad".into();
    assert!(runner.handle(Input::Release).is_err());
}

#[test]
fn a_restore_takes_exactly_the_values_of_active_states() {
    let mut machine = Machine::new();
    let _ = machine.step(Event::Ack, |_| true).unwrap();
    let missing = Runner::restore(Log::default(), machine.clone(), Data::default()).unwrap_err();
    assert_eq!(missing.to_string(), "state 'bound' is active, and its value is missing");
    let data = Data { bound: Some("kept".into()), resting: Some(String::new()) };
    let mut runner = Runner::restore(Log::default(), machine, data).unwrap();
    assert!(runner.data().resting.is_none());
    runner.handle(Input::Release).unwrap();
    assert_eq!(runner.handlers_mut().take(), "deconfigure kept, release kept");
}

#[test]
fn values_change_neither_the_fingerprint_nor_the_actions() {
    let plain = policy_compiler::compile(&policy_compiler::Source::new(TEXT), &policy_compiler::Options::default());
    assert_eq!(plain.unwrap().model.fingerprint().to_string(), FINGERPRINT.to_string());
    let mut machine = Machine::new();
    assert_eq!(machine.step(Event::Ack, |_| true).unwrap(), [Action::Configure]);
    assert_eq!(machine.step(Event::Ack, |_| true).unwrap(), [Action::Deconfigure, Action::Configure]);
}

#[test]
fn a_flat_state_keeps_its_value_until_the_state_changes() {
    policy_core::policy!(
        "chart { start shut  from shut on open goto ready  from ready on write act(count) goto ready
                 from ready on close act(flush) goto shut }",
        handlers(data(ready: u8, shut: &'static str)),
    );
    impl Handlers for Log {
        fn make_shut(&mut self) -> &'static str {
            "shut"
        }
        fn make_ready(&mut self, shut: &mut &'static str) -> u8 {
            self.note(*shut);
            0
        }
        fn count(&mut self, count: &mut u8) {
            *count += 1;
        }
        fn flush(&mut self, count: &mut u8) {
            self.note(count.to_string());
        }
    }
    let mut runner = Runner::new(Log::default());
    for event in [Event::Open, Event::Write, Event::Write, Event::Close] {
        runner.handle(event).unwrap();
    }
    assert_eq!((runner.data().ready, runner.data().shut), (None, Some(&"shut")));
    assert_eq!(runner.handlers_mut().take(), "shut, 2");
}
