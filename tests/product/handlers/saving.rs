//! A runner's own snapshot, which keeps what is left of each deadline.

use std::time::{Duration, Instant};

use policy_core::RestoreError;
use policy_core::runner::{Due, Saved, Ticks, Timers};

use super::{Log, noted};

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

macro_rules! counts_seconds {
    () => {
        type Instant = u64;
        fn instant_after(now: u64, duration: Duration) -> Option<u64> {
            now.checked_add(duration.as_secs())
        }
    };
}

policy_core::policy!(
    "statechart {
        state locked { on code goto armed }
        state armed {
            on transfer act(pay) goto locked
            after 30s as expiry act(expire) goto locked
            after 20s as reminder act(remind)
            after patience as boredom
        }
    }",
    handlers,
);

impl Handlers for Log {
    counts_seconds!();
    noted!(pay expire remind);
    fn patience(&mut self, _: u64) -> Due<u64> {
        self.note("patience");
        Due::Never
    }
}

fn armed() -> Runner<Log> {
    let mut runner = Runner::new(Log::default(), 100);
    runner.handle(Event::Code, 100).unwrap();
    runner
}

fn restored(bytes: &[u8], elapsed: u64, now: u64) -> Runner<Log> {
    Runner::restore(Log::default(), Saved::open(bytes, seconds(elapsed)).unwrap(), now)
}

fn deadlines(runner: &Runner<Log>) -> Vec<Option<u64>> {
    runner.deadlines().map(|(_, deadline)| deadline).collect()
}

#[test]
fn what_is_left_goes_on_in_another_clock() {
    let mut runner = restored(&armed().save(105).unwrap(), 10, 0);
    assert_eq!(deadlines(&runner), [Some(15), Some(5), None]);
    runner.handle(Event::Transfer, 14).unwrap();
    assert_eq!(runner.handlers_mut().take(), "remind, pay");
}

#[test]
fn overdue_timers_keep_their_order_through_any_saves() {
    let late_save = armed().save(200).unwrap();
    let saved_again = restored(&armed().save(100).unwrap(), 86_400, 7).save(7).unwrap();
    for (bytes, elapsed) in [(armed().save(100).unwrap(), 86_400), (late_save, 0), (saved_again, 0)] {
        let mut runner = restored(&bytes, elapsed, 1);
        assert_eq!(runner.next_deadline(), Some(1));
        // Even an event that was stamped before the restore comes too late.
        assert!(runner.handle(Event::Transfer, 0).is_err());
        assert_eq!(runner.handlers_mut().take(), "remind, expire");
    }
}

#[test]
fn a_bare_snapshot_makes_the_caller_choose() {
    let machine = Machine::restore(&armed().save(100).unwrap()).unwrap();
    let bare = machine.save();
    let error = Saved::<ThisPolicy>::open(&bare, Duration::ZERO).unwrap_err();
    assert_eq!(error, RestoreError::NoDeadline { timer: "expiry" });

    let mut runner = Runner::restore(Log::default(), Saved::bare(machine, Timers::Expired), 0);
    assert!(runner.handle(Event::Transfer, 0).is_err());
    let runner = Runner::restore(Log::default(), Saved::open_or(&bare, seconds(9), Timers::StartAnew).unwrap(), 50);
    assert_eq!((deadlines(&runner), &*runner.handlers().0), (vec![Some(80), Some(70), None], &["patience".into()][..]));

    assert_eq!(restored(&Machine::new().save(), 0, 0).next_deadline(), None);
}

#[test]
fn a_changed_duration_counts_from_the_timers_start() {
    mod shorter {
        policy_core::policy!(
            "allow(never_fires) statechart {
                state locked { on code goto armed }
                state armed {
                    on transfer act(pay) goto locked
                    after 10s as expiry act(expire) goto locked
                    after 1min as reminder act(remind)
                    after 5s as boredom
                }
            }",
            handlers,
        );
    }
    impl shorter::Handlers for Log {
        counts_seconds!();
        noted!(pay expire remind);
    }
    let bytes = armed().save(104).unwrap();
    let error = Saved::<shorter::ThisPolicy>::open(&bytes, seconds(1)).unwrap_err();
    assert_eq!(error, RestoreError::NoDeadline { timer: "boredom" });
    let saved = Saved::open_or(&bytes, seconds(1), Timers::Expired).unwrap();
    let runner = shorter::Runner::restore(Log::default(), saved, 0);
    assert!(runner.deadlines().map(|(_, deadline)| deadline).eq([Some(5), Some(55), Some(0)]));
    assert_eq!(Saved::<ThisPolicy>::open(&runner.save(0).unwrap(), seconds(1)).unwrap_err(), error);
}

#[test]
fn the_bytes_are_a_stored_format_and_every_flipped_bit_is_noticed() {
    let bytes = armed().save(125).unwrap();
    let entry = |name: &str, length: u64, left: i64| {
        [&crc32fast::hash(name.as_bytes()).to_le_bytes()[..], &length.to_le_bytes(), &left.to_le_bytes()].concat()
    };
    let second = 1_000_000_000;
    let mut expected = [&[3, 16, 0][..], &Machine::restore(&bytes).unwrap().save()].concat();
    expected.extend(entry("expiry", 30 * 1_000_000_000, 5 * second));
    expected.extend(entry("reminder", 20 * 1_000_000_000, -5 * second));
    expected.extend(entry("boredom", 0, i64::MAX));
    expected.extend(crc32fast::hash(&expected).to_le_bytes());
    assert_eq!(bytes[..], expected);

    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes;
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(Saved::<ThisPolicy>::open(&damaged, Duration::ZERO).unwrap_err(), RestoreError::Corrupt, "{bit}");
    }
    for erased in [0, 0xff] {
        assert_eq!(
            Saved::<ThisPolicy>::open(&bytes.map(|_| erased), Duration::ZERO).unwrap_err(),
            RestoreError::Erased
        );
    }
}

#[test]
fn no_clock_gains_or_loses_time_by_being_saved() {
    macro_rules! check {
        ($clock:ty, $start:expr) => {{
            policy_core::policy!("statechart { state waiting { after 1234567us goto waiting } }", handlers);
            impl Handlers for () {
                type Instant = $clock;
                fn instant_after(now: $clock, duration: Duration) -> Option<$clock> {
                    now.checked_add(duration)
                }
            }
            let now = $start;
            let mut runner = Runner::new((), now);
            let deadline = runner.next_deadline();
            for _ in 0..3 {
                runner = Runner::restore((), Saved::open(&runner.save(now).unwrap(), Duration::ZERO).unwrap(), now);
            }
            assert_eq!(runner.next_deadline(), deadline);
        }};
    }
    check!(Instant, Instant::now());
    check!(Ticks<32_768, 24>, Ticks::new(0xff_fff0));
    check!(Duration, seconds(3));
}
