use std::time::{Duration, Instant};

use policy_core::composite::Refusal;
use policy_core::runner::{Due, Ticks};

use super::{Log, noted};

fn seconds_after(now: u64, duration: Duration) -> Option<u64> {
    now.checked_add(duration.as_secs())
}

policy_core::policy!(
    "statechart {
        var tries: 0..=3 = 0
        state idle { on lease goto leased }
        state leased {
            after 100s as expired act(expire) goto idle
            on stop goto idle
            state bound { after half as renew goto renewing }
            state renewing {
                entry act(ask)
                after backoff set(tries = min(tries + 1, 3)) goto renewing
            }
        }
    }",
    handlers(payloads(lease: u64), data(leased: u64)),
);

impl Handlers for Log {
    type Instant = u64;
    fn instant_after(now: u64, duration: Duration) -> Option<u64> {
        seconds_after(now, duration)
    }
    fn make_leased(&mut self, renewal: &u64) -> u64 {
        *renewal
    }
    fn expire(&mut self, _: &mut u64) {
        self.note("expire");
    }
    fn ask(&mut self, _: &mut u64) {
        self.note("ask");
    }
    fn half(&mut self, _: u64, _: Vars, renewal: &u64) -> Due<u64> {
        Due::At(*renewal)
    }
    fn backoff(&mut self, now: u64, vars: Vars, _: &u64) -> Due<u64> {
        self.note(format!("backoff {} at {now}", vars.tries));
        if vars.tries < 2 { Due::In(Duration::from_secs(4 << vars.tries)) } else { Due::Never }
    }
}

fn leased() -> Runner<Log> {
    let mut runner = Runner::new(Log::default(), 0);
    assert_eq!(runner.next_deadline(), None);
    runner.handle(Input::Lease(50), 10).unwrap();
    runner
}

#[test]
fn a_named_duration_is_a_duration_an_instant_or_never() {
    let (mut runner, mut deadlines) = (leased(), Vec::new());
    while let Some(deadline) = runner.next_deadline() {
        runner.poll(deadline - 1).unwrap();
        assert_eq!(runner.next_deadline(), Some(deadline));
        runner.poll(deadline).unwrap();
        deadlines.push(deadline);
    }
    assert_eq!(deadlines, [50, 54, 62, 110]);
    let log = "ask, backoff 0 at 50, ask, backoff 1 at 54, ask, backoff 2 at 62, expire";
    assert_eq!(runner.handlers_mut().take(), log);
}

#[test]
fn a_late_poll_fires_in_order_and_leaving_ends_timers() {
    let mut runner = leased();
    runner.poll(500).unwrap();
    assert_eq!(runner.handlers_mut().take(), "ask, backoff 0 at 500, expire");
    assert_eq!(runner.next_deadline(), None);
    let mut runner = leased();
    runner.handle(Input::Stop, 11).unwrap();
    assert_eq!((runner.next_deadline(), runner.deadlines().count()), (None, 0));
}

#[test]
fn a_deadline_can_be_moved() {
    let mut runner = leased();
    assert!(runner.set_deadline(Event::Expired, Some(20)) && runner.set_deadline(Event::Renew, None));
    assert!(runner.deadlines().eq([(Event::Expired, Some(20)), (Event::Renew, None)]));
    assert!(!runner.set_deadline(Event::RenewingTimeout, Some(0)));
    assert!(runner.handle(Input::Stop, 20).is_err());
}

#[test]
fn an_event_waits_for_the_timers_that_are_due() {
    let mut runner = leased();
    runner.handle(Input::Stop, 49).unwrap();
    assert_eq!(runner.handlers_mut().take(), "");
    let mut runner = leased();
    runner.handle(Input::Stop, 50).unwrap();
    assert_eq!(runner.handlers_mut().take(), "ask, backoff 0 at 50");
    let mut runner = leased();
    assert_eq!(runner.handle(Input::Stop, 3600).unwrap_err().refusal().unwrap().event, Event::Stop);
    assert_eq!(runner.handlers_mut().take(), "ask, backoff 0 at 3600, expire");
}

#[test]
fn events_alone_fire_timers_as_polls_do() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut polled, mut busy, mut now) = (leased(), leased(), 10);
    for _ in 0..2000 {
        now += random.u64(..20);
        let input = if random.u8(..20) == 0 { Input::Stop } else { Input::Lease(now + random.u64(1..90)) };
        polled.poll(now).unwrap();
        assert_eq!(busy.handle(&input, now), polled.handle(&input, now));
        assert_eq!(busy.handlers_mut().take(), polled.handlers_mut().take());
        assert!(busy.next_deadline().is_none_or(|deadline| deadline > now));
    }
}

#[test]
fn a_due_timer_that_is_sent_by_hand_fires_once() {
    policy_core::policy!("statechart { state beating { after 5s as beat act(ring) goto beating } }", handlers);
    impl Handlers for Log {
        type Instant = u64;
        noted!(ring);
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            seconds_after(now, duration)
        }
    }
    let mut runner = Runner::new(Log::default(), 0);
    runner.handle(Event::Beat, 5).unwrap();
    assert_eq!(runner.handlers_mut().take(), "ring");
}

#[test]
fn an_event_waits_for_missed_beats_unless_they_never_end() {
    policy_core::policy!("statechart { state beating { on ask act(answer) after beat goto beating } }", handlers);
    struct Heart {
        next: u64,
        answers: u32,
    }
    impl Handlers for Heart {
        type Instant = u64;
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            seconds_after(now, duration)
        }
        fn answer(&mut self) {
            self.answers += 1;
        }
        fn beat(&mut self, _: u64) -> Due<u64> {
            self.next += 1;
            Due::At(self.next)
        }
    }
    let mut runner = Runner::new(Heart { next: 0, answers: 0 }, 0);
    assert_eq!(runner.handle(Event::Ask, 255), Ok(()));
    assert_eq!(runner.handle(Event::Ask, 255 + 256), Err(RunError::TimerDue));
    assert_eq!(runner.handlers().answers, 1);
}

#[test]
fn a_timer_that_is_always_due_fires_once_a_poll() {
    policy_core::policy!("statechart { state spinning { after instantly act(spin) goto spinning } }", handlers);
    impl Handlers for Log {
        type Instant = Instant;
        noted!(spin);
        fn instant_after(now: Instant, duration: Duration) -> Option<Instant> {
            now.checked_add(duration)
        }
        fn instantly(&mut self, _: Instant) -> Due<Instant> {
            Due::In(Duration::ZERO)
        }
    }
    let now = Instant::now();
    let mut runner = Runner::new(Log::default(), now);
    runner.poll(now).unwrap();
    assert_eq!((runner.handlers_mut().take(), runner.next_deadline()), ("spin".into(), Some(now)));
}

#[test]
fn a_timer_may_be_longer_than_a_counter_takes_to_wrap() {
    type Clock = Ticks<1000, 16>;
    policy_core::policy!("statechart { state waiting { after 2min act(ring) } }", handlers);
    impl Handlers for Log {
        type Instant = Clock;
        noted!(ring);
        fn instant_after(now: Clock, duration: Duration) -> Option<Clock> {
            now.checked_add(duration)
        }
    }
    let (mut counter, mut now) = (65_000_u16, Clock::new(65_000));
    let mut runner = Runner::new(Log::default(), now);
    let rings_after = (1..200).find(|_| {
        counter = counter.wrapping_add(1000);
        runner.poll(now.follow(counter.into())).unwrap();
        !runner.handlers().0.is_empty()
    });
    assert_eq!(rings_after, Some(120));
    assert_eq!(now.until(now.checked_add(Duration::from_micros(1)).unwrap()), 1);
    assert_eq!(now.checked_add(Duration::MAX), None);
}

#[test]
fn a_slightly_old_reading_is_no_time() {
    let mut now = Ticks::<1000>::new(0);
    let latest = now.follow(100);
    assert_eq!((now.follow(99), now.follow(101)), (latest, Ticks::new(101)));

    let mut now = Ticks::<1000, 16>::new(2);
    let start = now;
    assert_eq!(start.until(now.follow(0xffff)), 0);
    assert_eq!(start.until(now.follow(2 + 0xe000)), 0xe000);
}

#[test]
fn a_blocked_timer_stays_due_and_is_not_polled_for() {
    mod gated {
        policy_core::policy!(
            "allow(never_fires) statechart { state open { on wait  after 5s act(pay_reviewed) act(pay) goto done  after 1h as late } final done }",
            contract = "examples/policies/refund.contract",
            handlers
        );
    }
    use gated::entities::{Customer, Refund};
    impl gated::Handlers for Log {
        type Instant = u64;
        noted!(pay pay_reviewed);
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            seconds_after(now, duration)
        }
    }
    let facts = |cents| gated::Facts {
        refund: Refund { cents, order_cents: 30_000 },
        customer: Customer { risk: 0.1, country: "NL" },
    };
    let mut runner = gated::Runner::new(Log::default(), 0);
    let is_blocked = |result| matches!(result, Err(gated::RunError::Refused(Refusal::Blocked(_))));
    assert!(is_blocked(runner.poll(5, &facts(25_000))));
    assert_eq!(runner.next_deadline(), Some(3600));
    assert!(runner.deadlines().eq([(gated::Event::OpenTimeout, Some(5)), (gated::Event::Late, Some(3600))]));
    assert!(is_blocked(runner.handle(gated::Event::Wait, 4000, &facts(25_000))));
    assert_eq!((runner.next_deadline(), runner.handlers_mut().take()), (None, String::new()));
    runner.poll(9999, &facts(100)).unwrap();
    assert_eq!(runner.handlers_mut().take(), "pay_reviewed, pay");
}
