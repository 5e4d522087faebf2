use std::collections::BTreeSet;
use std::time::Duration;

use fsm::gate::{Gate, Policy, Refusal, Slot};

/// A call, the guard's answer, and the time in microseconds.
type Line<P> = (<P as Policy>::Call<'static>, bool, u64);

macro_rules! walk {
    ($script:literal, $text:literal) => {{
        fsm::policy!($text);
        let line = |line: &'static str| {
            let words: Vec<&str> = line.split(' ').collect();
            let call = match words[2..] {
                ["look", order] => Call::Look { order },
                ["pay", order, user, n] => Call::Pay { order, user, n: n.parse().unwrap() },
                ["give", user, to, n] => Call::Give { user, to, n: n.parse().unwrap() },
                ["flag", big] => Call::Flag { big: big == "true" },
                _ => Call::Reset,
            };
            (call, words[0] == "true", words[1].parse().unwrap())
        };
        let lines: Vec<Line<ThisPolicy>> = include_str!($script).lines().map(line).collect();
        println!("gate");
        print_verdicts::<ThisPolicy>(&lines);
        (0..8).for_each(|slots| check_room::<ThisPolicy>(&lines, slots, Call::Look { order: "too long" }, $text));
    }};
}

/// A gate whose program restarts every few calls, with another clock and another seed.
struct Restarting<P: Policy> {
    gate: Gate<P, Vec<Slot<P>>, ()>,
    origin: Duration,
    latest: u64,
    calls: u64,
}

impl<P: Policy> Restarting<P> {
    fn new(slots: usize) -> Self {
        Self { gate: Gate::new(vec![Slot::EMPTY; slots]), origin: Duration::ZERO, latest: 0, calls: 0 }
    }

    fn reading(&self, time: u64) -> Duration {
        self.origin + Duration::from_micros(time)
    }

    fn step(&mut self, &(call, open, time): &Line<P>) -> Result<(), Refusal<P>> {
        self.calls += 1;
        if self.calls % 23 == 0 {
            let mut bytes = [0; 10_000];
            let len = self.gate.save(self.reading(self.latest), &mut bytes).unwrap();
            let elapsed = Duration::from_micros(time.saturating_sub(self.latest));
            self.origin = Duration::from_secs(self.calls % 5);
            let slots = vec![Slot::EMPTY; self.gate.capacity()];
            let now = self.reading(time.max(self.latest));
            self.gate = Gate::restore_with_seed(slots, self.calls, &bytes[..len], elapsed, now).unwrap();
        }
        self.latest = self.latest.max(time);
        let mut asked = 0;
        let peeked = self.gate.peek_with(&call, self.reading(time), |_| open);
        let verdict = self.gate.step_with(&call, self.reading(time), |_| {
            asked += 1;
            open
        });
        assert!(verdict == peeked && asked <= 1);
        verdict
    }
}

fn print_verdicts<P: Policy>(lines: &[Line<P>]) {
    let mut run = Restarting::<P>::new(64);
    for line in lines {
        let verdict = run.step(line);
        let pending = run.gate.pending(run.reading(0)).map(|it| (it.rule.to_string(), it.open_for, it.is_overdue));
        print!("{:?} ", pending.collect::<BTreeSet<_>>());
        match verdict {
            Err(Refusal::Rule { rule, key, retry_after }) => {
                let key: String = key.iter().flat_map(|key| key.values()).map(|(_, value)| value.to_string()).collect();
                println!("{rule} {retry_after:?}/{}", key.replace('"', ""));
            }
            Err(Refusal::Stray(_)) => println!("stray/"),
            other => println!("{other:?}/"),
        }
    }
}

/// With few slots, a gate is full exactly when one with many would have more live instances, and otherwise says the same.
fn check_room<P: Policy>(lines: &[Line<P>], slots: usize, refused: P::Call<'static>, text: &str) {
    let mut small = Restarting::<P>::new(slots);
    let mut large = Gate::<P, _, ()>::new([Slot::EMPTY; 64]);
    let gist = |verdict: Result<(), Refusal<P>>| verdict.map_err(|it| (it == Refusal::Full, it.rule(), it.retry_after()));
    for (at, line) in lines.iter().enumerate() {
        let now = Duration::from_micros(line.2);
        large.step_with(&refused, now, |_| false).unwrap_err();
        let mut next = large.clone();
        let mut expected = next.step_with(&line.0, now, |_| line.1);
        if next.live(now) > slots {
            expected = Err(Refusal::Full);
        } else {
            large = next;
        }
        assert_eq!(gist(small.step(line)), gist(expected), "call {at} with {slots} slots of {text}");
    }
}
