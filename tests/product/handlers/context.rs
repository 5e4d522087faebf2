//! What each call lends to every method.

use std::fmt::Write;
use std::time::Duration;

use policy_core::runner::{Due, Saved};

use super::{Log, once};

#[test]
fn every_method_gets_the_context_on_a_timers_step_too() {
    struct Out<'o>(&'o mut Log);
    policy_core::policy!(
        "statechart {
            state idle { entry act(rest)  on open if guard(has_room) goto context }
            state context { entry act(ask)  after pause goto context }
        }",
        handlers(context = Out<'_>, data(context: u8)),
    );
    impl Handlers for () {
        type Instant = u64;
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        fn rest(&mut self, out: &mut Out<'_>) {
            out.0.note("rest");
        }
        fn has_room(&self, out: &Out<'_>) -> bool {
            out.0.0.is_empty()
        }
        fn make_context(&mut self, out: &mut Out<'_>) -> u8 {
            out.0.note("make");
            3
        }
        fn ask(&mut self, out: &mut Out<'_>, _: &mut u8) {
            out.0.note("ask");
        }
        fn pause(&mut self, out: &mut Out<'_>, _: u64, seconds: &u8) -> Due<u64> {
            out.0.note("pause");
            Due::In(Duration::from_secs((*seconds).into()))
        }
        fn on_step(&mut self, out: &mut Out<'_>, _: &Step) {
            out.0.note("step");
        }
    }
    let mut log = Log::default();
    let mut runner = Runner::new((), 0, &mut Out(&mut log));
    assert!(runner.handle(Event::Open, 0, &mut Out(&mut log)).is_err());
    assert_eq!(log.take(), "rest, step");
    runner.handle(Event::Open, 0, &mut Out(&mut log)).unwrap();
    runner.poll(3, &mut Out(&mut log)).unwrap();
    assert_eq!(log.take(), "step, make, ask, pause, step, make, ask, pause");

    let machine = Machine::restore(&runner.save(3).unwrap()).unwrap();
    let saved = Saved::bare(machine, policy_core::runner::Timers::StartAnew);
    let runner = Runner::restore((), saved, Data { context: Some(7) }, 10, &mut Out(&mut log)).unwrap();
    assert_eq!((runner.next_deadline(), log.take()), (Some(17), "pause".into()));
}

#[test]
fn a_context_may_be_a_closure_whose_argument_borrows() {
    struct Packet<'p>(&'p [u8]);
    policy_core::policy!("(test(ping) ; act(pong))*", handlers(context = dyn FnMut(Packet<'_>), payloads(ping: u8)));
    impl Handlers for () {
        fn pong(&mut self, send: &mut dyn FnMut(Packet<'_>), number: &u8) {
            send(Packet(&[0, *number]));
        }
    }
    let mut sent = Vec::new();
    Runner::new((), &mut |_| {}).handle(Input::Ping(4), &mut |packet| sent.extend_from_slice(packet.0)).unwrap();
    assert_eq!(sent, [0, 4]);
}

#[test]
fn a_context_may_be_an_unsized_associated_type() {
    policy_core::policy!("(test(ping) ; act(pong))*", handlers(context = Self::Buffer));
    impl Handlers for u8 {
        type Buffer = [u8];
        fn pong(&mut self, buffer: &mut [u8]) {
            buffer.fill(*self);
        }
    }
    let mut buffer = [0; 2];
    Runner::new(9, &mut []).handle(Event::Ping, &mut buffer).unwrap();
    assert_eq!(buffer, [9, 9]);
}

#[test]
fn a_dropped_future_lends_its_context_to_the_makers() {
    policy_core::policy!(
        "statechart { state idle { on go act(hang) goto busy } state busy { entry act(work) } }",
        handlers(async(hang), context = dyn Write + Send, data(busy: ())),
    );
    impl Handlers for () {
        async fn hang(&mut self, _: &mut (dyn Write + Send)) {
            std::future::pending::<()>().await;
        }
        fn make_busy(&mut self, out: &mut (dyn Write + Send)) {
            out.write_str("make ").unwrap();
        }
        fn work(&mut self, out: &mut (dyn Write + Send), (): &mut ()) {
            out.write_str("work").unwrap();
        }
    }
    let mut text = String::new();
    let mut runner = once(Runner::new((), &mut text)).unwrap();
    assert!(once(runner.handle(Event::Go, &mut text)).is_none());
    assert_eq!(text, "make ");
    assert!(runner.clone().abandon().is_some());
    once(runner.skip(&mut text)).unwrap().unwrap();
    assert_eq!(text, "make work");
}
