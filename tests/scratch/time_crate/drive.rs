// Drives a runner by a script, or at random, and prints each letter with its time.

use std::time::Duration;

#[derive(Default)]
pub struct Script {
    /// How many events have come, the row of a timer, and its length.
    pub lengths: &'static [(usize, usize, u64)],
    /// Without any, the run is random. An event without a name is a poll.
    pub steps: &'static [(u64, &'static str)],
    pub seed: u64,
}

pub struct Recorder {
    script: Script,
    now: Duration,
    events: usize,
}

impl Recorder {
    fn below(&mut self, limit: u64) -> u64 {
        self.script.seed = self.script.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.script.seed >> 33) % limit
    }

    fn note(&self, name: &str) {
        print!(" {name}@{}", self.now.as_nanos());
    }

    /// At random it may be out of its range, in the past, or never.
    fn length(&mut self, row: usize) -> fsm::runner::Due<Duration> {
        use fsm::runner::Due;
        if !self.script.steps.is_empty() {
            let given = self.script.lengths.iter().find(|it| (it.0, it.1) == (self.events, row));
            return given.map_or(Due::Never, |it| Due::In(Duration::from_nanos(it.2)));
        }
        match self.below(12) {
            0 => Due::Never,
            1 => Due::At(Duration::ZERO),
            _ => Due::In(Duration::from_micros(500 * self.below(9))),
        }
    }
}

macro_rules! drive {
    ($latency:expr, [$($duration:ident $row:literal)*] $($on_late:ident)?) => {
        use std::time::Duration;
        use crate::{Recorder, Script};

        impl Handlers for Recorder {
            type Instant = Duration;
            type Error = ();
            fn instant_after(now: Duration, duration: Duration) -> Option<Duration> { now.checked_add(duration) }
            fn x(&mut self) { self.note("x") }
            fn y(&mut self) { self.note("y") }
            fn z(&mut self) { self.note("z") }
            /// It ends the call, so that time can pass between two timers that are both due.
            fn pause(&mut self) -> Result<(), ()> { Err(()) }
            $(fn $duration(&mut self, _: Duration) -> fsm::runner::Due<Duration> { self.length($row) })*
            $(fn $on_late(&mut self, timer: Event, lateness: Duration) { panic!("{timer} is {lateness:?} late") })?
            fn on_step(&mut self, step: &Step) {
                if step.status == fsm::Status::Handled {
                    self.events += 1;
                    self.note(&step.event.to_string());
                }
            }
        }

        fn take(runner: &mut Runner<Recorder>, now: Duration, event: &str) {
            runner.handlers_mut().now = now;
            let _ = match event {
                "go" => runner.handle(Event::Go, now).ok(),
                "halt" => runner.handle(Event::Halt, now).ok(),
                _ => runner.poll(now).ok(),
            };
            if runner.unfinished().is_some() {
                runner.skip(now).unwrap();
            }
        }

        pub fn run(script: Script) {
            let steps = script.steps;
            let Ok(mut runner) = Runner::new(Recorder { script, now: Duration::ZERO, events: 0 }, Duration::ZERO) else { panic!() };
            for &(time, event) in steps {
                take(&mut runner, Duration::from_nanos(time), event);
            }
            for _ in 0..if steps.is_empty() { 60 } else { 0 } {
                let latency: Option<Duration> = $latency;
                let last = runner.next_deadline().zip(latency).map(|(deadline, latency)| deadline + latency);
                let recorder = runner.handlers_mut();
                let wish = recorder.now + Duration::from_micros(250 * recorder.below(4) * recorder.below(8));
                let event = ["go", "halt", "", ""][recorder.below(4) as usize];
                let now = last.map_or(wish, |last| wish.min(last)).max(recorder.now);
                take(&mut runner, now, event);
            }
            println!();
        }
    };
}
