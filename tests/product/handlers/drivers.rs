//! Calls and deferred events together with the other options, as drivers combine them.

use std::time::Duration;

use policy_core::runner::Saved;
use tokio::sync::oneshot;

use super::{Log, once};

#[tokio::test]
async fn a_reply_channel_is_deferred_and_then_moved_in_a_spawned_task() {
    policy_core::policy!(
        "statechart {
            state warming { defer read  on warm goto ready }
            state ready { on read act(reply) }
        }",
        handlers(async, payloads(read: oneshot::Sender<u8>), moves(reply)),
    );
    impl Handlers for u8 {
        async fn reply(&mut self, to: oneshot::Sender<u8>) {
            to.send(*self).unwrap();
        }
    }
    let (sender, receiver) = oneshot::channel();
    tokio::spawn(async move {
        let mut runner = Runner::new(21).await;
        runner.handle(Input::Read(sender)).await.unwrap();
        runner.handle(Input::Warm).await.unwrap();
    });
    assert_eq!(receiver.await, Ok(21));
}

#[test]
fn a_call_reads_a_generic_pin_that_needs_mut_and_generic_code_gets_a_send_future() {
    policy_core::policy!(
        "statechart { state up { on look call(sense) { on level act(show)  on failed act(report) } } }",
        handlers(async, send, context = Log, payloads(sense.level: bool, sense.failed: Self::Fault)),
    );
    struct Switch<P>(P);
    impl<E: ToString + Send + Sync, P: FnMut() -> Result<bool, E> + Send> Handlers for Switch<P> {
        type Fault = E;
        async fn sense(&mut self, _: &mut Log) -> SenseOutcome<E> {
            (self.0)().map_or_else(SenseOutcome::Failed, SenseOutcome::Level)
        }
        async fn show(&mut self, log: &mut Log, level: &bool) {
            log.note(level.to_string());
        }
        async fn report(&mut self, log: &mut Log, fault: &E) {
            log.note(fault.to_string());
        }
    }
    fn look_twice<H: Handlers + Send>(handlers: H) -> String {
        let mut log = Log::default();
        let mut runner = once(Runner::new(handlers, &mut log)).unwrap();
        for _ in 0..2 {
            once(runner.handle(Event::Look, &mut log)).unwrap().unwrap();
        }
        log.take()
    }
    let mut readings = [Ok(true), Err("open circuit")].into_iter();
    assert_eq!(look_twice(Switch(|| readings.next().unwrap())), "true, open circuit");
}

#[test]
fn a_timers_step_makes_calls_and_offers_after_a_restore_and_in_a_clone() {
    policy_core::policy!(
        "param retries: bool
        statechart {
            state idle { on send act(copy) goto waiting }
            state waiting {
                defer send
                every 1s call(status) { on done goto idle  on busy if retries else goto idle }
            }
        }",
        handlers(context = [u8], payloads(send: u8)),
    );
    impl Handlers for u8 {
        type Instant = u64;
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        fn copy(&mut self, buffer: &mut [u8], byte: &u8) {
            buffer.fill(*byte);
        }
        fn status(&mut self, _: &mut [u8]) -> StatusOutcome {
            *self += 1;
            if *self < 2 { StatusOutcome::Busy } else { StatusOutcome::Done }
        }
    }
    let mut buffer = [0];
    let mut runner = Runner::new(0, Params { retries: true }, 0, &mut buffer);
    runner.handle(Input::Send(1), 0, &mut buffer).unwrap();
    runner.handle(Input::Send(2), 0, &mut buffer).unwrap();
    let bytes = runner.save(0).unwrap();
    let saved = Saved::open(&bytes, Duration::ZERO).unwrap();
    let restored = Runner::restore(0, saved, Data { kept_send: *runner.data().kept_send }, 0).unwrap();
    for mut runner in [runner.clone(), restored] {
        let mut buffer = [0];
        for (now, byte) in [(1, 0), (2, 2)] {
            runner.poll(now, &mut buffer).unwrap();
            assert_eq!((buffer, runner.next_deadline()), ([byte], Some(now + 1)));
        }
    }
}

#[test]
fn a_lent_buffer_goes_through_retries_in_an_enum_of_the_users() {
    enum Request<'a> {
        Read(&'a mut [u8]),
    }
    policy_core::policy!(
        "statechart {
            state idle { on read goto reading }
            state reading { always call(fill) { on short  on full act(seal) goto idle } }
        }",
        handlers(input = Request<'_>, payloads(read: &mut [u8])),
        #[derive(PartialOrd, Debug)]
        enum FillOutcome,
    );
    impl Handlers for usize {
        fn fill(&mut self, buffer: &mut [u8]) -> FillOutcome {
            buffer[*self] = 1;
            *self += 1;
            if *self < 2 { FillOutcome::Short } else { FillOutcome::Full }
        }
        fn seal(&mut self, buffer: &mut [u8]) {
            buffer[*self] = 9;
        }
    }
    let mut buffer = [0; 4];
    Runner::new(0).handle(Request::Read(&mut buffer)).unwrap();
    assert_eq!(buffer, [1, 1, 9, 0]);
    assert!(FillOutcome::Full < FillOutcome::Short);
}

#[test]
fn a_contract_judges_the_call_itself() {
    policy_core::policy!(
        "statechart { state open { on settle act(pay_reviewed) call(pay) { on paid goto done  on declined } } final done }",
        contract = "examples/policies/refund.contract",
        handlers,
    );
    impl Handlers for u8 {
        fn pay_reviewed(&mut self) {}
        fn pay(&mut self) -> PayOutcome {
            *self += 1;
            PayOutcome::Paid
        }
    }
    let facts = |cents| Facts {
        refund: entities::Refund { cents, order_cents: 30_000 },
        customer: entities::Customer { risk: 0.1, country: "NL" },
    };
    let mut runner = Runner::new(0);
    assert!(runner.handle(Event::Settle, &facts(25_000)).is_err());
    runner.handle(Event::Settle, &facts(100)).unwrap();
    assert_eq!((*runner.handlers(), runner.machine().state()), (1, State::Done));
}

mod names {
    #![no_implicit_prelude]

    pub struct T0(pub u8);
    pub struct Kind0(pub u8);
    pub struct Empty(pub u8);

    ::policy_core::policy!(
        "const H = 1
        param params: bool
        statechart {
            var vars: [none, some] = none
            state held { defer payload  on event set(vars = some) goto machine }
            state machine {
                every 1s as beats
                on payload call(outcome) { on self act(steps)  on empty act(type) goto held }
            }
        }",
        handlers(payloads(payload: T0, outcome.self: Kind0, outcome.empty: Empty), data(held: Empty)),
    );
}

impl names::Handlers for u8 {
    type Instant = u8;
    fn instant_after(_: u8, _: Duration) -> Option<u8> {
        None
    }
    fn make_held(&mut self) -> names::Empty {
        names::Empty(0)
    }
    fn outcome(&mut self, payload: &names::T0) -> names::OutcomeOutcome {
        names::OutcomeOutcome::Self_(names::Kind0(payload.0 + names::H))
    }
    fn steps(&mut self, payload: &names::Kind0) {
        *self = payload.0;
    }
    fn r#type(&mut self, payload: &names::Empty) {
        *self = payload.0;
    }
}

#[test]
fn the_names_of_calls_queues_and_constants_may_be_ours() {
    use names::{Input, Params, Runner, T0};
    let mut runner = Runner::new(0, Params { params: true }, 0);
    runner.handle(Input::Payload(T0(6)), 0).unwrap();
    runner.handle(Input::Event, 0).unwrap();
    assert_eq!(runner.into_handlers(), 7);
}
