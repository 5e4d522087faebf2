//! Calls: the method returns an outcome, and the runner takes its step at once.

use std::collections::VecDeque;
use std::future::pending;
use std::panic::{AssertUnwindSafe, catch_unwind};

use policy_core::runner::NotRestored;

use super::{Log, noted, once};

mod retrying {
    use super::*;

    policy_core::policy!(
        "const TRIES = 2
        statechart {
            var n: 0..=TRIES = 0
            state idle { on send set(n = 0) goto starting }
            state starting {
                always call(start_tx) {
                    on started goto sending
                    on busy if n < TRIES set(n = n + 1) goto starting else act(give_up) goto idle
                }
            }
            state sending { on tx_done goto idle }
        }",
        handlers(payloads(send: &str)),
    );

    struct Radio(Log, VecDeque<StartTxOutcome>);

    impl Handlers for Radio {
        fn start_tx(&mut self, frame: &str) -> StartTxOutcome {
            self.0.note(format!("start {frame}"));
            self.1.pop_front().unwrap()
        }

        fn give_up(&mut self, frame: &str) {
            self.0.note(format!("give up {frame}"));
        }
    }

    fn radio(outcomes: &[StartTxOutcome]) -> Runner<Radio> {
        Runner::new(Radio(Log::default(), outcomes.iter().copied().collect()))
    }

    #[test]
    fn outcomes_go_on_with_the_payload_of_the_event() {
        let mut runner = radio(&[StartTxOutcome::Busy, StartTxOutcome::Started]);
        runner.handle(Input::Send("a")).unwrap();
        assert_eq!(runner.handlers_mut().0.take(), "start a, start a");
        assert_eq!(runner.machine().state(), State::Sending);

        let mut runner = radio(&[StartTxOutcome::Busy; 3]);
        runner.handle(Input::Send("b")).unwrap();
        assert_eq!(runner.handlers_mut().0.take(), "start b, start b, start b, give up b");
        assert_eq!(runner.machine().state(), State::Idle);
        assert!(runner.save().is_ok());
    }

    #[test]
    fn a_machine_that_waits_for_an_outcome_is_not_restored() {
        let mut machine = Machine::new();
        assert_eq!(machine.step(Event::Send).unwrap(), [Action::StartTx]);
        let error = Runner::restore(Radio(Log::default(), VecDeque::new()), machine).unwrap_err();
        assert_eq!(error, NotRestored::CallWaits(Action::StartTx));
    }
}

mod parsing {
    use super::*;

    policy_core::policy!(
        "statechart {
            state open {
                on bytes call(parse) {
                    on frame if guard(is_ours) goto holding else act(forward)
                    on junk act(count)
                }
            }
            state holding { on release act(show) goto open }
        }",
        handlers(
            payloads(bytes: &[u8], parse.frame: Self::Frame),
            data(holding: Self::Frame),
            moves(make_holding),
        ),
    );

    impl Handlers for Log {
        type Frame = String;

        fn parse(&mut self, bytes: &[u8]) -> ParseOutcome<String> {
            String::from_utf8(bytes.to_vec()).map_or(ParseOutcome::Junk, ParseOutcome::Frame)
        }

        fn is_ours(&self, frame: &String) -> bool {
            assert_ne!(frame, "panic");
            frame.starts_with('@')
        }

        fn forward(&mut self, frame: &String) {
            self.note(format!("forward {frame}"));
        }

        fn count(&mut self, bytes: &[u8]) {
            self.note(format!("{} bytes of junk", bytes.len()));
        }

        fn make_holding(&mut self, frame: String) -> String {
            frame
        }

        fn show(&mut self, frame: &mut String) {
            self.note(format!("show {frame}"));
        }
    }

    #[test]
    fn the_payload_of_an_outcome_takes_the_place_of_the_events() {
        let mut runner = Runner::new(Log::default());
        for bytes in [&b"other"[..], b"\xff\xff", b"@us"] {
            runner.handle(Input::Bytes(bytes)).unwrap();
        }
        runner.handle(Input::Release).unwrap();
        assert_eq!(runner.handlers_mut().take(), "forward other, 2 bytes of junk, show @us");
    }

    #[test]
    #[cfg(panic = "unwind")]
    fn a_guard_that_panics_after_a_call_leaves_the_runner_unfinished() {
        let mut runner = Runner::new(Log::default());
        assert!(catch_unwind(AssertUnwindSafe(|| runner.handle(Input::Bytes(b"panic")))).is_err());
        assert_eq!(runner.handle(Input::Bytes(b"a")), Err(RunError::Panicked));
        assert!(runner.save().is_err() && runner.abandon().is_none());
    }
}

mod interrupted {
    use super::*;

    policy_core::policy!(
        "statechart {
            state idle {
                on read act(select) call(transfer) {
                    on ok act(store)
                    on fault act(report) goto broken
                }
            }
            final broken
        }",
        handlers(
            async,
            fallible,
            payloads(read: u8, transfer.fault: String),
            moves(report),
        ),
    );

    #[derive(Default)]
    struct Bus {
        log: Log,
        fails_at: &'static str,
        hangs: bool,
        fault: Option<String>,
    }

    impl Bus {
        fn run(&mut self, line: String) -> Result<(), ()> {
            let fails = !self.fails_at.is_empty() && line.starts_with(self.fails_at);
            self.log.note(line);
            if fails { Err(()) } else { Ok(()) }
        }
    }

    impl Handlers for Bus {
        type Error = ();

        async fn select(&mut self, register: &u8) -> Result<(), ()> {
            self.run(format!("select {register}"))
        }

        async fn transfer(&mut self, register: &u8) -> TransferOutcome {
            self.log.note(format!("transfer {register}"));
            if self.hangs {
                pending::<()>().await;
            }
            self.fault.take().map_or(TransferOutcome::Ok, TransferOutcome::Fault)
        }

        async fn store(&mut self, register: &u8) -> Result<(), ()> {
            self.run(format!("store {register}"))
        }

        async fn report(&mut self, fault: String) -> Result<(), ()> {
            self.run(format!("report {fault}"))
        }
    }

    fn runner(bus: Bus) -> Runner<Bus> {
        once(Runner::new(bus)).unwrap().unwrap()
    }

    #[test]
    fn a_call_whose_future_is_dropped_can_only_be_made_again() {
        let mut runner = runner(Bus { hangs: true, ..Bus::default() });
        assert_eq!(once(runner.handle(Input::Read(7))), None);
        runner.handlers_mut().hangs = false;
        assert!(runner.abandon().is_none());
        let unfinished = Some(Err(RunError::Unfinished(Action::Transfer)));
        assert_eq!(once(runner.skip(Some(&Input::Read(7)))), unfinished);
        assert_eq!(once(runner.handle(Input::Read(8))), unfinished);
        assert_eq!(once(runner.resume(Some(&Input::Read(7)))), Some(Ok(())));
        assert_eq!(runner.handlers_mut().log.take(), "select 7, transfer 7, transfer 7, store 7");
    }

    #[test]
    fn a_step_that_ends_in_a_call_is_not_abandoned() {
        let mut runner = runner(Bus { fails_at: "select", ..Bus::default() });
        assert!(once(runner.handle(Input::Read(7))).unwrap().is_err());
        assert!(runner.abandon().is_none());
        assert_eq!(once(runner.skip(Some(&Input::Read(7)))), Some(Ok(())));
        assert_eq!(runner.handlers_mut().log.take(), "select 7, transfer 7, store 7");
    }

    #[test]
    fn the_step_of_an_outcome_needs_the_input_that_it_went_on_with() {
        let mut runner = runner(Bus { fails_at: "store", ..Bus::default() });
        assert!(once(runner.handle(Input::Read(7))).unwrap().is_err());
        runner.handlers_mut().fails_at = "";
        assert_eq!(once(runner.resume(None)), Some(Err(RunError::WrongInput(Action::Store))));
        assert_eq!(once(runner.resume(Some(&Input::Read(7)))), Some(Ok(())));
        assert_eq!(runner.handlers_mut().log.take(), "select 7, transfer 7, store 7, store 7");
    }

    #[test]
    fn nothing_stands_in_for_the_moved_payload_of_an_outcome() {
        let mut runner = runner(Bus { fails_at: "report", fault: Some("nack".to_owned()), ..Bus::default() });
        assert!(once(runner.handle(Input::Read(7))).unwrap().is_err());
        assert_eq!(once(runner.resume(Some(&Input::Read(7)))), Some(Err(RunError::WrongInput(Action::Report))));
        assert!(runner.abandon().is_some() && runner.machine().is_in(State::Broken));
    }
}

mod at_the_start {
    use super::*;

    policy_core::policy!(
        "allow(stale_guard)
        param quiet: bool
        statechart {
            state booting {
                entry if not quiet { act(beep) }
                always if guard(is_warm) goto up else call(probe) { on found goto up  on absent goto down }
            }
            state up { on reset goto booting }
            state down { on reset goto booting }
        }",
        handlers(asks(is_warm(vars))),
    );

    impl Handlers for Log {
        noted!(beep);

        fn is_warm(&self, vars: Vars) -> bool {
            vars.quiet
        }

        fn probe(&mut self) -> ProbeOutcome {
            self.note("probe");
            ProbeOutcome::Absent
        }
    }

    #[test]
    fn parameters_guards_and_calls_decide_where_a_runner_starts() {
        for (quiet, log, state) in [(true, "", State::Up), (false, "beep, probe", State::Down)] {
            let mut runner = Runner::new(Log::default(), Params { quiet });
            assert_eq!(runner.handlers_mut().take(), log);
            assert_eq!((runner.machine().state(), runner.machine().vars().quiet), (state, quiet));
        }
    }
}
