//! A method that panics leaves its step unfinished, in every kind of runner.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::pin;
use std::task::{Context, Waker};
use std::time::Duration;

use policy_core::runner::{Due, Error};

use super::Log;

/// Panics once, in the method of that name.
#[derive(Default)]
struct Brittle {
    log: Log,
    breaks: &'static str,
}

impl Brittle {
    fn work(&mut self, name: &str) {
        if self.breaks == name {
            self.breaks = "";
            std::panic::resume_unwind(Box::new(()));
        }
        self.log.note(name);
    }
}

fn panics<T>(call: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(call)).is_err()
}

macro_rules! oven {
    ($($options:tt)*) => {
        policy_core::policy!(
            "statechart {
                state cold { on heat act(log) goto hot }
                state hot { entry act(light) on sample act(record) after limit goto cold }
            }",
            handlers(data(hot: u32), $($options)*),
        );
    };
}

macro_rules! oven_methods {
    () => {
        type Instant = u64;
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        fn on_step(&mut self, step: &Step) {
            if step.event.name() == "heat" {
                self.work("on_step");
            }
        }
        fn log(&mut self) {
            self.work("log");
        }
        fn make_hot(&mut self) -> u32 {
            self.work("make_hot");
            0
        }
        fn light(&mut self, _: &mut u32) {
            self.work("light");
        }
        fn limit(&mut self, _: u64, _: &u32) -> Due<u64> {
            self.work("limit");
            Due::In(Duration::from_secs(5))
        }
    };
}

const METHODS: [&str; 5] = ["on_step", "log", "make_hot", "light", "limit"];

#[test]
fn whichever_method_panics_the_step_is_unfinished_and_can_go_on() {
    oven!();
    impl Handlers for Brittle {
        oven_methods!();
        fn record(&mut self, _: &mut u32) {
            self.work("record");
        }
    }
    for breaks in METHODS {
        let mut runner = Runner::new(Brittle { breaks, ..Brittle::default() }, 0);
        assert!(panics(|| runner.handle(Event::Heat, 0)));
        let action = Action::from_name(breaks);
        assert_eq!(runner.save(1).unwrap_err().action, action);
        assert_eq!(runner.handle(Event::Sample, 1), Err(action.map_or(Error::Panicked, Error::Unfinished)));
        assert!(runner.next_deadline() == Some(0) && runner.poll(1).is_err());

        // Only an action can be skipped.
        if action.is_some() { runner.resume(2) } else { runner.skip(2) }.unwrap();
        runner.handle(Event::Sample, 3).unwrap();
        assert!(runner.handlers_mut().log.take().ends_with("log, make_hot, light, limit, record"), "{breaks}");
        assert_eq!(runner.next_deadline(), Some(5));
    }
    for (breaks, has_value) in [("log", false), ("light", true)] {
        let mut runner = Runner::new(Brittle { breaks, ..Brittle::default() }, 0);
        assert!(panics(|| runner.handle(Event::Heat, 0)));
        assert_eq!(runner.abandon(1).is_some(), has_value);
        assert_eq!(runner.next_deadline(), Some(if has_value { 5 } else { 0 }));
    }
}

#[test]
fn no_method_is_called_while_a_future_unwinds() {
    oven!(async(record));
    impl Handlers for Brittle {
        oven_methods!();
        async fn record(&mut self, _: &mut u32) {
            self.work("record");
        }
    }
    fn now<T>(future: impl Future<Output = T>) -> T {
        let std::task::Poll::Ready(output) = pin!(future).poll(&mut Context::from_waker(Waker::noop())) else {
            unreachable!("no method waits")
        };
        output
    }
    for (done, breaks) in METHODS.into_iter().enumerate() {
        let mut runner = now(Runner::new(Brittle { breaks, ..Brittle::default() }, 0));
        assert!(panics(|| now(runner.handle(Event::Heat, 0))));
        assert_eq!(runner.handlers().log.0, METHODS[..done]);
        assert!(runner.save(1).is_err() && now(runner.handle(Event::Sample, 1)).is_err());
        now(runner.resume(2)).unwrap();
        assert_eq!((runner.data().hot, runner.next_deadline()), (Some(&0), Some(5)));
    }
}

#[test]
fn a_flat_step_and_a_systems_are_unfinished_too() {
    macro_rules! check {
        ($policy:literal) => {{
            policy_core::policy!($policy, handlers);
            impl Handlers for Brittle {
                fn charge(&mut self) {
                    self.work("charge");
                }
                fn ship(&mut self) {
                    self.work("ship");
                }
            }
            let mut runner = Runner::new(Brittle { breaks: "charge", ..Brittle::default() });
            assert!(panics(|| runner.handle(Event::Order)));
            assert_eq!(runner.handle(Event::Pack), Err(Error::Unfinished(Action::Charge)));
            assert!(runner.save().is_err());
            runner.resume().unwrap();
            runner.handle(Event::Pack).unwrap();
            assert_eq!(runner.handlers_mut().log.take(), "charge, ship");
        }};
    }
    check!("test(order) ; act(charge) ; test(pack) ; act(ship)");
    check!("system { rule sale { test(order) ; act(charge) ; test(pack) ; act(ship) } }");
}

#[test]
fn a_timer_whose_guard_panics_stays_due() {
    policy_core::policy!(
        "statechart { state open { on pass  after 5s if guard(clear) goto shut } state shut }",
        handlers
    );
    impl Handlers for bool {
        type Instant = u64;
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        fn clear(&self) -> bool {
            *self || std::panic::resume_unwind(Box::new(()))
        }
    }
    let mut runner = Runner::new(false, 0);
    assert!(panics(|| runner.poll(5)));
    *runner.handlers_mut() = true;
    assert!(runner.handle(Event::Pass, 6).is_err() && runner.machine().is_in(State::Shut));
}
