use std::time::Duration;

use policy_core::runner::{Due, Error, Saved};

use super::{Log, noted};

macro_rules! gate {
    ($($wishes:tt)*) => {
        policy_core::policy!(
            "system {
                rule window { test(send) only if guard(is_short) }
                rule mail { (test(send) ; act(deliver))* }
                rule session {
                    statechart {
                        state shut { entry act(dim) on open goto ready }
                        state ready { on send act(deliver) act(count) goto ready  after patience goto shut }
                    }
                }
                rule audit { statechart { state counting { after 60s as flush act(write) goto counting } } }
            }",
            handlers(payloads(send: &str), $($wishes)*),
        );
    };
}

#[test]
fn a_system_has_payloads_guards_and_the_timers_of_its_rules() {
    gate!();
    impl Handlers for Log {
        type Instant = u64;
        noted!(dim write);
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        fn is_short(&self, text: &str) -> bool {
            text.len() < 5
        }
        fn deliver(&mut self, text: &str) {
            self.note(text);
        }
        fn count(&mut self, text: &str) {
            self.note(text.len().to_string());
        }
        fn patience(&mut self, now: u64) -> Due<u64> {
            Due::At(now + 10)
        }
    }
    let mut runner = Runner::new(Log::default(), 0);
    assert_eq!(runner.next_deadline(), Some(60));
    assert!(runner.handle(Input::Send("hi"), 1).unwrap_err().refusal().unwrap().rules().eq([Rule::Session]));
    runner.handle(Input::Open, 2).unwrap();
    assert!(runner.handle(Input::Send("at length"), 3).unwrap_err().refusal().unwrap().rules().eq([Rule::Window]));
    runner.handle(Input::Send("hi"), 4).unwrap();
    assert!(runner.deadlines().eq([(Event::ReadyTimeout, Some(14)), (Event::Flush, Some(60))]));

    let bytes = runner.save(5).unwrap();
    let restored = Runner::restore(Log::default(), Saved::open(&bytes, Duration::from_secs(2)).unwrap(), 100);
    assert!(restored.deadlines().eq([(Event::ReadyTimeout, Some(107)), (Event::Flush, Some(153))]));
    runner.poll(70).unwrap();
    assert_eq!((runner.handlers_mut().take(), runner.next_deadline()), ("dim, hi, 2, dim, write".into(), Some(130)));
}

#[test]
fn a_systems_step_can_be_interrupted() {
    gate!(fallible(deliver));
    impl Handlers for Log {
        type Error = ();
        type Instant = u64;
        noted!(dim write);
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        fn is_short(&self, _: &str) -> bool {
            true
        }
        fn deliver(&mut self, _: &str) -> Result<(), ()> {
            Err(())
        }
        fn count(&mut self, text: &str) {
            self.note(text);
        }
        fn patience(&mut self, _: u64) -> Due<u64> {
            Due::In(Duration::from_secs(10))
        }
    }
    let (mut runner, send) = (Runner::new(Log::default(), 0).unwrap(), Input::Send("hi"));
    runner.handle(Input::Open, 1).unwrap();
    assert_eq!(runner.handle(&send, 2), Err(Error::Failed { action: Action::Deliver, error: () }));
    assert!(runner.unfinished().unwrap().later().eq([Action::Count]));
    runner.skip(Some(&send), 3).unwrap();
    assert_eq!((runner.handlers_mut().take(), runner.next_deadline()), ("dim, hi".into(), Some(12)));
}
