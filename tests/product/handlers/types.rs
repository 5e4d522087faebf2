//! Associated types, values that borrow, futures that are `Send`, and names that are also ours.

use std::cell::Cell;
use std::collections::VecDeque;
use std::fmt::Display;
use std::time::Duration;

use tokio::sync::oneshot;

use super::{Log, once};

#[test]
fn a_driver_is_generic_over_its_hardware() {
    trait Radio {
        type Irq: Clone;
    }
    impl Radio for u8 {
        type Irq = char;
    }
    policy_core::policy!(
        "statechart {
            state idle { on irq goto busy  on fault act(report) }
            state busy { on frame act(read) goto idle }
        }",
        handlers(
            fallible(read),
            payloads(irq: Self::Event, frame: Self::Frame<'_>, fault: Option<Self::Error>),
            data(busy: Vec<Self::Event>),
        ),
        #[derive(Clone, Debug, PartialEq)] enum Input,
    );
    #[derive(Clone)]
    struct Driver<R>(R);
    impl<R: Radio> Handlers for Driver<R> {
        type Event = R::Irq;
        type Frame<'f> = &'f str;
        type Error = usize;
        fn make_busy(&mut self, irq: &R::Irq) -> Vec<R::Irq> {
            vec![irq.clone()]
        }
        fn read(&mut self, frame: &&str, irqs: &mut Vec<R::Irq>) -> Result<(), usize> {
            Err(frame.len() + irqs.len())
        }
        fn report(&mut self, _: &Option<usize>) {}
    }
    let mut runner = Runner::new(Driver(0_u8)).unwrap();
    runner.handle(Input::Fault(Some(1))).unwrap();
    let irq = Input::Irq('x');
    assert_eq!((format!("{irq:?}"), irq.clone().event()), ("Irq('x')".into(), Event::Irq));
    runner.handle(&irq).unwrap();
    assert_eq!(runner.clone().data().busy, Some(&vec!['x']));
    let failure = runner.handle(Input::Frame(String::from("abc").as_str()));
    assert_eq!(failure, Err(RunError::Failed { action: Action::Read, error: 4 }));
}

#[test]
fn types_that_need_a_bound_get_it_from_bounds() {
    pub trait Radio {
        type Fault;
    }
    pub struct Fault<R: Radio>(R::Fault);
    impl Radio for () {
        type Fault = u8;
    }
    policy_core::policy!(
        "statechart {
            state up { on fault call(retry) { on failed goto down } }
            state down { defer fault  on reset act(report) goto up }
        }",
        handlers(
            bounds(Self::Radio: Radio + 'static),
            context = VecDeque<Fault<Self::Radio>>,
            payloads(fault | retry.failed: Fault<Self::Radio>),
            data(down: Option<Fault<Self::Radio>>),
            moves(retry, make_down),
        ),
    );
    struct Driver<R>(R);
    impl<R: Radio + 'static> Handlers for Driver<R> {
        type Radio = R;
        fn retry(&mut self, _: &mut VecDeque<Fault<R>>, fault: Fault<R>) -> RetryOutcome<R> {
            RetryOutcome::Failed(fault)
        }
        fn make_down(&mut self, _: &mut VecDeque<Fault<R>>, fault: Fault<R>) -> Option<Fault<R>> {
            Some(fault)
        }
        fn report(&mut self, faults: &mut VecDeque<Fault<R>>, fault: &mut Option<Fault<R>>) {
            faults.extend(fault.take());
        }
    }
    let mut faults = VecDeque::new();
    let mut runner = Runner::new(Driver(()), &mut faults);
    for input in [Input::Fault(Fault(1)), Input::Fault(Fault(2)), Input::Reset, Input::Reset] {
        runner.handle(input, &mut faults).unwrap();
    }
    assert!(faults.iter().map(|fault| fault.0).eq([1, 2]));
}

#[test]
fn a_value_borrows_from_a_payload_that_names_its_lifetime() {
    policy_core::policy!(
        "statechart {
            state idle { on send goto sending }
            state sending { on note act(show)  on done goto idle  after 1s goto idle }
        }",
        handlers(async, payloads(send: &'a [u8], note: &dyn Display), data(sending: &[u8], idle: Self::Idle<'_>)),
    );
    impl<'a> Handlers<'a> for Log {
        type Idle<'i> = Option<&'i str>;
        type Instant = u64;
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        fn make_idle(&mut self) -> Option<&'a str> {
            None
        }
        fn make_sending(&mut self, bytes: &'a [u8], _: &mut Option<&'a str>) -> &'a [u8] {
            bytes
        }
        async fn show(&mut self, note: &dyn Display, bytes: &mut &'a [u8]) {
            self.note(format!("{note} {bytes:?}"));
        }
    }
    let bytes = vec![1, 2];
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let mut runner: Runner<'_, Log> = Runner::new(Log::default(), 0).await;
        runner.handle(Input::Send(&bytes), 0).await.unwrap();
        for note in 0..2 {
            runner.handle(Input::Note(&note), 0).await.unwrap();
        }
        assert_eq!(runner.data().sending, Some(&&bytes[..]));
        assert_eq!(runner.handlers_mut().take(), "0 [1, 2], 1 [1, 2]");
    });
}

#[test]
fn a_future_is_send_though_its_input_is_not_sync() {
    type Reply = Cell<Option<oneshot::Sender<u8>>>;
    policy_core::policy!(
        "statechart { state idle { on ask if guard(is_open) act(answer) goto idle  after 1s goto idle } }",
        handlers(async, payloads(ask: Reply), data(idle: u8)),
    );
    impl Handlers for () {
        type Instant = u64;
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        fn is_open(&self, _: &Reply, _: &u8) -> bool {
            true
        }
        fn make_idle(&mut self) -> u8 {
            7
        }
        fn answer(&mut self, reply: &Reply, value: &mut u8) -> impl Future<Output = ()> {
            reply.take().unwrap().send(*value).unwrap();
            async {}
        }
    }
    let (sender, mut receiver) = oneshot::channel();
    let mut runner = once(Runner::new((), 0)).unwrap();
    once(runner.poll(1)).unwrap().unwrap();
    once(runner.handle(Input::Ask(Cell::new(Some(sender))), 1)).unwrap().unwrap();
    assert_eq!(receiver.try_recv(), Ok(7));
}

#[tokio::test]
async fn generic_code_can_spawn_a_runner() {
    policy_core::policy!(
        "statechart { state idle { on job act(work) goto idle  after 1s goto idle } }",
        handlers(async, send, fallible, context = Vec<u8>, payloads(job: Self::Job), data(idle: Self::Job)),
    );
    fn spawn<H: Handlers + Send + 'static>(
        handlers: H,
        job: H::Job,
        now: H::Instant,
    ) -> tokio::task::JoinHandle<Vec<u8>> {
        tokio::spawn(async move {
            let mut out = Vec::new();
            let mut runner = Runner::new(handlers, now, &mut out).await.ok().unwrap();
            assert!(runner.handle(Input::Job(job), now, &mut out).await.is_ok());
            assert!(runner.poll(now, &mut out).await.is_ok());
            out
        })
    }
    impl Handlers for () {
        type Job = u8;
        type Error = ();
        type Instant = u64;
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
        fn make_idle(&mut self, _: &mut Vec<u8>) -> u8 {
            1
        }
        async fn work(&mut self, out: &mut Vec<u8>, job: &u8, idle: &mut u8) -> Result<(), ()> {
            tokio::task::yield_now().await;
            out.extend([*job, *idle]);
            Ok(())
        }
    }
    assert_eq!(spawn((), 5, 0).await.unwrap(), [5, 1]);
}

#[test]
#[expect(clippy::type_complexity, reason = "the macro has to see each name")]
fn the_users_names_may_be_ours() {
    struct H(u8);
    struct TItem(u8);
    type Call = dyn for<'a> Fn(&'a u8) -> u8;
    policy_core::policy!(
        "statechart { state now { state now_value { state empty { on e act(add) } } } }",
        handlers(
            payloads(e: (H, TItem, Self::Item, &dyn for<'a> Fn(&'a u8) -> u8)),
            data(now: H, now_value: u8, empty: u8),
            asks(add(now)),
        ),
    );
    impl Handlers for u8 {
        type Item = u8;
        type Instant = u8;
        fn make_now(&mut self) -> H {
            H(1)
        }
        fn make_now_value(&mut self, _: &mut H) -> u8 {
            2
        }
        fn make_empty(&mut self, _: &mut H, _: &mut u8) -> u8 {
            4
        }
        fn add(&mut self, all: &(H, TItem, u8, &dyn Fn(&u8) -> u8), now: u8, a: &mut H, b: &mut u8, c: &mut u8) {
            *self = a.0 + *b + *c + all.0.0 + all.1.0 + all.3(&all.2) + now;
        }
    }
    let call: &Call = &|number| *number;
    let mut runner = Runner::new(0, 0);
    runner.handle(Input::E((H(8), TItem(16), 32, call)), 64).unwrap();
    assert_eq!(runner.into_handlers(), 127);
}

#[test]
fn an_input_that_is_parsed_cannot_be_the_hosts_event() {
    policy_core::policy!(
        "host approve  (test(approve) ; test(pay_out))*",
        handlers(payloads(pay_out: u8)),
        allow(derived_serde),
        #[derive(serde::Deserialize)] #[serde(tag = "event", content = "with")] enum Input,
    );
    impl Handlers for () {}
    let parse = |text| serde_json::from_str::<Input>(text).unwrap();
    let mut runner = Runner::new(());
    assert_eq!(runner.handle(parse(r#"{"event": "approve"}"#)), Err(RunError::HostEvent));
    runner.handle_trusted(Input::Approve).unwrap();
    let input = parse(r#"{"event": "pay_out", "with": 3}"#);
    runner.handle(&input).unwrap();
    assert!(matches!(input, Input::PayOut(3)));
}
