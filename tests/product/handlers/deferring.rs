//! `defer`: the runner keeps the payloads, and offers them in order.

use policy_core::runner::NotRestored;

use super::Log;

policy_core::policy!(
    "statechart {
        state idle { on send act(transmit) goto sending  on sleep act(doze) }
        state sending { defer send up to 2  defer sleep  on tx_done act(finish) goto idle }
    }",
    handlers(payloads(send: String), fallible(finish), moves(transmit)),
);

#[derive(Default)]
struct Radio {
    log: Log,
    is_stuck: bool,
}

impl Handlers for Radio {
    type Error = ();

    fn transmit(&mut self, frame: String) {
        self.log.note(frame);
    }

    fn doze(&mut self) {
        self.log.note("doze");
    }

    fn finish(&mut self) -> Result<(), ()> {
        if self.is_stuck { Err(()) } else { Ok(()) }
    }
}

fn send(frame: &str) -> Input {
    Input::Send(frame.to_owned())
}

fn after(inputs: impl IntoIterator<Item = Input>) -> Runner<Radio> {
    let mut runner = Runner::new(Radio::default()).unwrap();
    inputs.into_iter().for_each(|input| runner.handle(input).unwrap());
    runner
}

#[test]
fn kept_events_are_offered_in_their_order_and_one_too_many_is_refused() {
    let mut runner = after([send("a"), Input::Sleep, send("b"), send("c")]);
    assert!(matches!(runner.handle(send("d")), Err(RunError::Refused(_))));
    assert_eq!(runner.handlers_mut().log.take(), "a");
    for log in ["doze, b", "c", ""] {
        runner.handle(Input::TxDone).unwrap();
        assert_eq!(runner.handlers_mut().log.take(), log);
    }
}

#[test]
fn an_offer_that_abandon_has_left_goes_before_the_next_event() {
    let mut runner = after([send("a"), send("b")]);
    runner.handlers_mut().is_stuck = true;
    assert!(runner.handle(Input::TxDone).is_err() && runner.abandon().is_some());
    runner.handle(send("c")).unwrap();
    assert_eq!(runner.handlers_mut().log.take(), "a, b");
    assert_eq!(runner.data().kept_send, &[Some("c".to_owned()), None]);
}

#[test]
fn resume_takes_an_offer_that_abandon_has_left() {
    let mut runner = after([send("a"), send("b")]);
    runner.handlers_mut().is_stuck = true;
    assert!(runner.handle(Input::TxDone).is_err() && runner.abandon().is_some());
    runner.resume(None).unwrap();
    assert_eq!(runner.handlers_mut().log.take(), "a, b");
}

#[test]
fn a_restore_needs_a_payload_for_each_kept_event() {
    let runner = after([send("a"), send("b"), send("c")]);
    let machine = || Machine::restore(&runner.save().unwrap()).unwrap();
    let too_few = Data { kept_send: [Some("b".to_owned()), None] };
    let error = Runner::restore(Radio::default(), machine(), too_few).unwrap_err();
    assert_eq!(error, NotRestored::MissingPayload(Event::Send));

    let data = Data { kept_send: runner.data().kept_send.clone() };
    let mut restored = Runner::restore(Radio::default(), machine(), data).unwrap();
    restored.handle(Input::TxDone).unwrap();
    restored.handle(Input::TxDone).unwrap();
    assert_eq!(restored.handlers_mut().log.take(), "b, c");
}
