//! Actions that fail, and futures that are dropped.

use std::future::pending;
use std::time::Duration;

use policy_core::runner::Error;

use super::{Log, once};

policy_core::policy!(
    "statechart {
        on ack act(thank) goto bound
        state idle { entry act(hello) }
        state bound {
            entry act(configure)
            exit act(deconfigure)
            after 10s goto idle
        }
    }",
    handlers(async, fallible, payloads(ack: &str), data(bound: String)),
);

/// Fails or hangs once, in the action of that name.
#[derive(Default)]
struct Flaky {
    log: Log,
    fails: &'static str,
    hangs: &'static str,
}

impl Flaky {
    async fn work(&mut self, name: &str, detail: &str) -> Result<(), &'static str> {
        if self.hangs == name {
            self.hangs = "";
            pending::<()>().await;
        }
        if self.fails == name {
            self.fails = "";
            return Err("no link");
        }
        self.log.note(format!("{name} {detail}"));
        Ok(())
    }
}

impl Handlers for Flaky {
    type Error = &'static str;
    type Instant = u64;
    fn instant_after(now: u64, duration: Duration) -> Option<u64> {
        now.checked_add(duration.as_secs())
    }
    fn make_bound(&mut self, name: &str) -> String {
        self.log.note(format!("make {name}"));
        name.to_owned()
    }
    async fn hello(&mut self) -> Result<(), &'static str> {
        self.work("hello", "all").await
    }
    async fn thank(&mut self, name: &str) -> Result<(), &'static str> {
        self.work("thank", name).await
    }
    async fn configure(&mut self, _: &str, lease: &mut String) -> Result<(), &'static str> {
        self.work("configure", lease).await
    }
    async fn deconfigure(&mut self, lease: &mut String) -> Result<(), &'static str> {
        self.work("deconfigure", lease).await
    }
}

/// One that is bound to "a", and whose step to "b" at the time 5 stopped at `action`.
fn interrupted(action: Action, hangs: bool) -> Runner<Flaky> {
    let mut runner = once(Runner::new(Flaky::default(), 0)).unwrap().unwrap();
    once(runner.handle(Input::Ack("a"), 1)).unwrap().unwrap();
    let flaky = runner.handlers_mut();
    assert_eq!(flaky.log.take(), "hello all, thank a, make a, configure a");
    *if hangs { &mut flaky.hangs } else { &mut flaky.fails } = action.name();
    let result = once(runner.handle(Input::Ack(&String::from("b")), 5));
    assert_eq!(result, (!hangs).then_some(Err(Error::Failed { action, error: "no link" })));
    runner
}

const STEP: [Action; 3] = [Action::Deconfigure, Action::Thank, Action::Configure];

fn every_interruption() -> impl Iterator<Item = (usize, Runner<Flaky>)> {
    (0..3).flat_map(|at| [false, true].map(|hangs| (at, interrupted(STEP[at], hangs))))
}

#[test]
fn an_unfinished_step_is_named_and_bars_events_and_timers() {
    for (at, mut runner) in every_interruption() {
        let unfinished = runner.unfinished().unwrap();
        assert_eq!((unfinished.event, unfinished.action), (Some(Event::Ack), Some(STEP[at])));
        assert!(unfinished.later().eq(STEP[at + 1..].iter().copied()));
        assert_eq!(runner.data().bound.map(String::as_str), Some("b"));
        assert_eq!(once(runner.handle(Input::Ack("c"), 6)), Some(Err(Error::Unfinished(STEP[at]))));
        assert_eq!(runner.next_deadline(), Some(5));
        assert!(runner.deadlines().eq([(Event::BoundTimeout, None)]));
        assert_eq!(once(runner.poll(5)), Some(Err(Error::Unfinished(STEP[at]))));
        assert_eq!(once(runner.resume(None, 6)), Some(Err(Error::WrongInput(STEP[at]))));
    }
}

#[test]
fn resuming_does_everything_once_and_with_the_right_value() {
    for (_, mut runner) in every_interruption() {
        once(runner.resume(Some(&Input::Ack("b")), 7)).unwrap().unwrap();
        once(runner.resume(None, 8)).unwrap().unwrap();
        assert!(runner.deadlines().eq([(Event::BoundTimeout, Some(15))]));
        assert_eq!(runner.next_deadline(), Some(15));
        let log = runner.handlers_mut().log.take();
        assert_eq!(log.replacen("make b, ", "", 1), "deconfigure a, thank b, configure b");
        once(runner.poll(15)).unwrap().unwrap();
        assert_eq!(runner.handlers_mut().log.take(), "deconfigure b, hello all");
    }
}

#[test]
fn skipping_leaves_out_one_action() {
    let mut runner = interrupted(Action::Deconfigure, false);
    once(runner.skip(Some(&Input::Ack("b")), 7)).unwrap().unwrap();
    assert_eq!(runner.handlers_mut().log.take(), "make b, thank b, configure b");
}

#[test]
fn abandoning_leaves_states_their_values_and_timers() {
    for (at, mut runner) in every_interruption() {
        runner.handlers_mut().log.take();
        assert_eq!(runner.abandon(7).unwrap().action, Some(STEP[at]));
        assert!(runner.unfinished().is_none() && runner.abandon(8).is_none());
        assert_eq!(runner.next_deadline(), Some(15));
        once(runner.poll(15)).unwrap().unwrap();
        assert_eq!(runner.handlers_mut().log.take(), "deconfigure b, hello all");
        assert!(runner.data().bound.is_none());
    }
}

#[test]
fn an_unfinished_step_cannot_be_saved() {
    for (at, mut runner) in every_interruption() {
        assert_eq!(runner.save(6).unwrap_err().action, Some(STEP[at]));
        once(runner.resume(Some(&Input::Ack("b")), 7)).unwrap().unwrap();
        assert!(Machine::restore(&runner.save(7).unwrap()).unwrap().is_in(State::Bound));
    }
}

#[test]
fn a_timer_that_fails_before_an_event_says_that_the_event_was_not_taken() {
    let mut runner = once(Runner::new(Flaky::default(), 0)).unwrap().unwrap();
    once(runner.handle(Input::Ack("a"), 1)).unwrap().unwrap();
    runner.handlers_mut().log.take();
    runner.handlers_mut().fails = "hello";
    let failure = Error::TimerFailed { action: Action::Hello, error: "no link" };
    assert_eq!(once(runner.handle(Input::Ack("b"), 11)), Some(Err(failure)));
    assert_eq!(runner.unfinished().unwrap().event, Some(Event::BoundTimeout));
    once(runner.resume(Some(&Input::Ack("b")), 12)).unwrap().unwrap();
    assert_eq!(runner.handlers_mut().log.take(), "deconfigure a, hello all");
}

#[test]
fn a_failed_start_gives_the_runner_back() {
    let mut failed = once(Runner::new(Flaky { fails: "hello", ..Flaky::default() }, 0)).unwrap().unwrap_err();
    assert_eq!(failed.to_string(), "action 'hello' failed: no link");
    once(failed.runner.resume(None, 1)).unwrap().unwrap();
    assert_eq!(failed.runner.handlers_mut().log.take(), "hello all");
}

#[test]
fn a_flat_policy_can_have_one_action_that_fails() {
    policy_core::policy!(
        "chart { start shut  from shut on open act(connect) goto ready  from ready on close act(bye) goto shut }",
        handlers(fallible(connect), data(ready: u8)),
    );
    impl Handlers for Log {
        type Error = ();
        fn connect(&mut self) -> Result<(), ()> {
            Err(())
        }
        fn make_ready(&mut self) -> u8 {
            7
        }
        fn bye(&mut self, value: &mut u8) {
            self.note(value.to_string());
        }
    }
    let mut runner = Runner::new(Log::default()).unwrap();
    assert!(matches!(runner.handle(Event::Close), Err(Error::Refused(_))));
    assert_eq!(runner.handle(Event::Open), Err(Error::Failed { action: Action::Connect, error: () }));
    assert_eq!(runner.resume(), Err(Error::Failed { action: Action::Connect, error: () }));
    runner.abandon().unwrap();
    runner.handle(Event::Close).unwrap();
    assert_eq!(runner.handlers_mut().take(), "7");
}

#[tokio::test]
async fn a_runner_with_one_async_action_can_be_spawned() {
    policy_core::policy!("statechart { state only  on go act(wait) act(ring) }", handlers(async(wait), payloads(go: &[u8])));
    impl Handlers for Log {
        async fn wait(&mut self, _: &[u8]) {
            tokio::task::yield_now().await;
        }
        fn ring(&mut self, bytes: &[u8]) {
            self.note(format!("{bytes:?}"));
        }
    }
    let task = tokio::spawn(async {
        let (mut runner, bytes) = (Runner::new(Log::default()).await, vec![1, 2]);
        runner.handle(Input::Go(&bytes[1..])).await.unwrap();
        runner.into_handlers().take()
    });
    assert_eq!(task.await.unwrap(), "[2]");
}
