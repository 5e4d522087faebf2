//! Payloads that are `&mut`, or that a method takes by value.

use std::rc::Rc;

use policy_core::runner::Error;

use super::{Log, noted, once};

#[test]
fn actions_change_a_mutable_payload_in_turn_and_guards_look_at_it() {
    policy_core::policy!(
        "statechart { state idle { on fill if guard(is_empty) act(head) act(tail) } }",
        handlers(payloads(fill: &mut [u8])),
    );
    impl Handlers for () {
        fn is_empty(&self, buffer: &[u8]) -> bool {
            buffer[0] == 0
        }
        fn head(&mut self, buffer: &mut [u8]) {
            buffer[0] = 1;
        }
        fn tail(&mut self, buffer: &mut [u8]) {
            buffer[1] = buffer[0] + 1;
        }
    }
    let mut runner = Runner::new(());
    let mut buffer = [0; 2];
    runner.handle(Input::Fill(&mut buffer)).unwrap();
    assert!(runner.handle(Input::Fill(&mut buffer)).is_err());
    assert_eq!(buffer, [1, 2]);
}

#[test]
#[expect(clippy::mut_mut, reason = "the value is a `&mut`")]
fn a_state_keeps_a_buffer_that_is_moved_into_it() {
    policy_core::policy!(
        "chart { start idle  from idle on lend goto filling  from filling on byte act(put) goto filling }",
        handlers(payloads(lend: &'b mut [u8], byte: u8), data(filling: &'b mut [u8]), moves(make_filling)),
    );
    impl<'b> Handlers<'b> for () {
        fn make_filling(&mut self, buffer: &'b mut [u8]) -> &'b mut [u8] {
            buffer
        }
        fn put(&mut self, byte: &u8, buffer: &mut &'b mut [u8]) {
            buffer.fill(*byte);
        }
    }
    let mut buffer = [0; 2];
    let mut runner = Runner::new(());
    runner.handle(Input::Lend(&mut buffer)).unwrap();
    runner.handle(Input::Byte(3)).unwrap();
    assert_eq!(buffer, [3, 3]);
}

#[test]
fn the_actions_of_later_rules_lose_a_moved_payload() {
    policy_core::policy!(
        "system {
            rule zeroth { (test(job) ; act(look))* }
            rule first { (test(job) ; act(keep))* }
            rule also { (test(job) ; act(count))* }
        }",
        handlers(payloads(job: Rc<str>), moves(keep)),
    );
    impl Handlers for Log {
        noted!(count);
        fn look(&mut self, job: &Rc<str>) {
            self.note(job.len().to_string());
        }
        fn keep(&mut self, job: Rc<str>) {
            self.note(&*job);
        }
    }
    let mut runner = Runner::new(Log::default());
    runner.handle(Input::Job("abc".into())).unwrap();
    assert_eq!(runner.handlers_mut().take(), "3, abc, count");
}

/// Fails once, in the action of that name.
struct Flaky {
    log: Log,
    fails: &'static str,
}

impl Flaky {
    fn work(&mut self, name: &str, detail: &str) -> Result<(), ()> {
        if self.fails == name {
            self.fails = "";
            return Err(());
        }
        self.log.note(format!("{name} {detail}"));
        Ok(())
    }
}

#[test]
fn an_unfinished_step_needs_its_input_only_for_the_methods_that_are_left() {
    policy_core::policy!(
        "statechart { state idle { on job act(check) act(send) act(count)  after 1s act(count) } }",
        handlers(async, fallible, payloads(job: Box<str>), moves(send)),
    );
    impl Handlers for Flaky {
        type Error = ();
        type Instant = u64;
        fn instant_after(now: u64, duration: std::time::Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        async fn check(&mut self, job: &Box<str>) -> Result<(), ()> {
            self.work("check", job)
        }
        async fn send(&mut self, job: Box<str>) -> Result<(), ()> {
            self.work("send", &job)
        }
        async fn count(&mut self) -> Result<(), ()> {
            self.work("count", "one")
        }
    }
    let job = || Input::Job("a".into());
    let failed = |fails| {
        let mut runner = once(Runner::new(Flaky { log: Log::default(), fails }, 0)).unwrap().unwrap();
        assert!(once(runner.handle(job(), 0)).unwrap().is_err());
        runner
    };
    for (fails, to_resume, to_skip) in [("check", true, true), ("send", true, false), ("count", false, false)] {
        let wrong = Error::WrongInput(Action::from_name(fails).unwrap());
        assert_eq!(once(failed(fails).resume(None, 0)).unwrap().err(), to_resume.then_some(wrong));
        assert_eq!(once(failed(fails).skip(None, 0)).unwrap().err(), to_skip.then_some(wrong));
        let mut runner = failed(fails);
        once(runner.resume(to_resume.then(job), 0)).unwrap().unwrap();
        assert_eq!(runner.handlers_mut().log.take(), "check a, send a, count one");
        once(runner.handle(job(), 1)).unwrap().unwrap();
        assert_eq!(runner.handlers_mut().log.take(), "count one, check a, send a, count one");
    }
}

#[test]
fn a_value_that_is_made_early_takes_the_payload_once() {
    policy_core::policy!(
        "statechart { state idle { on job act(check) goto busy } state busy { entry act(begin) } }",
        handlers(fallible, payloads(job: Box<str>), data(busy: Box<str>), moves(make_busy)),
    );
    impl Handlers for Flaky {
        type Error = ();
        fn check(&mut self, job: &Box<str>) -> Result<(), ()> {
            self.work("check", job)
        }
        fn make_busy(&mut self, job: Box<str>) -> Box<str> {
            job
        }
        fn begin(&mut self, job: &mut Box<str>) -> Result<(), ()> {
            self.work("begin", job)
        }
    }
    let mut runner = Runner::new(Flaky { log: Log::default(), fails: "check" }).unwrap();
    assert!(runner.handle(Input::Job("a".into())).is_err());
    assert_eq!(runner.resume(None), Err(Error::WrongInput(Action::Check)));
    runner.skip(None).unwrap();
    assert_eq!(runner.handlers_mut().log.take(), "begin a");
}
