//! `every`: a timer that repeats without drift.

use std::time::Duration;

use policy_core::runner::Ticks;

policy_core::policy!("statechart { state running { every 10ms act(sample)  on restart goto running } }", handlers,);

/// A period is 327.68 of its ticks.
type Watch = Ticks<32_768>;

struct Samples(u32);

impl Handlers for Samples {
    type Instant = Watch;

    fn instant_after(now: Watch, duration: Duration) -> Option<Watch> {
        now.checked_add(duration)
    }

    fn sample(&mut self) {
        self.0 += 1;
    }
}

fn next_tick(runner: &Runner<Samples>) -> u32 {
    runner.next_deadline().unwrap().count()
}

#[test]
fn neither_late_polls_nor_a_clock_that_rounds_add_up() {
    let mut runner = Runner::new(Samples(0), Watch::new(0));
    for _ in 0..1000 {
        runner.poll(Watch::new(next_tick(&runner) + 100)).unwrap();
    }
    assert_eq!(runner.handlers().0, 1000);
    assert_eq!(next_tick(&runner), 328 + 327_680);
}

#[test]
fn missed_beats_come_as_one() {
    let mut runner = Runner::new(Samples(0), Watch::new(0));
    runner.poll(Watch::new(3600 * 32_768 + 5)).unwrap();
    assert_eq!(runner.handlers().0, 1);
    assert_eq!(next_tick(&runner), 3600 * 32_768 + 328);
}

#[test]
fn entering_the_state_again_counts_from_that_step() {
    let mut runner = Runner::new(Samples(0), Watch::new(0));
    runner.handle(Event::Restart, Watch::new(400)).unwrap();
    assert_eq!((runner.handlers().0, next_tick(&runner)), (1, 728));
    runner.poll(Watch::new(730)).unwrap();
    assert_eq!(next_tick(&runner), 728 + 328);
}
