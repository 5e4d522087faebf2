//! The same rules over `HashMap`s. Neither form ever frees a key, which spares it that work.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use crate::stream::{HOUR, Measured, Peer, Request, Stream, Tool, rounds};

fn is_within(hours: u32, then: Option<Duration>, now: Duration) -> bool {
    then.is_some_and(|then| now.saturating_sub(then) <= hours * HOUR)
}

/// The payments of the last day, for both budgets.
#[derive(Default)]
struct Payments(VecDeque<(Duration, u32)>);

impl Payments {
    fn add(&mut self, cents: u32, now: Duration) -> bool {
        while self.0.front().is_some_and(|&(then, _)| !is_within(24, Some(then), now)) {
            self.0.pop_front();
        }
        let fits = self.0.len() < 3 && self.0.iter().map(|&(_, cents)| cents).sum::<u32>() + cents <= 25_000;
        self.0.extend(fits.then_some((now, cents)));
        fits
    }
}

/// Allocates only for a key that is new.
fn with_entry<V: Default, T>(map: &mut HashMap<String, V>, key: &str, work: impl FnOnce(&mut V) -> T) -> T {
    match map.get_mut(key) {
        Some(value) => work(value),
        None => work(map.entry(key.to_owned()).or_default()),
    }
}

#[derive(Default)]
struct Family {
    /// For each tool but `Pay`, when it was last used.
    times: [HashMap<String, Duration>; 3],
    payments: HashMap<String, Payments>,
}

/// As one writes independent rules, but that the two budgets share their list.
struct MapForEachRule<'a>(&'a [Request], Vec<Family>);

impl Peer for MapForEachRule<'_> {
    fn decide(&mut self, call: usize, now: Duration) -> bool {
        let Request { family, tool, order, cents } = &self.0[call];
        let Family { times, payments } = &mut self.1[*family];
        if *tool != Tool::Pay {
            with_entry(&mut times[*tool as usize], order, |time| *time = now);
            return true;
        }
        let counts = |tool: Tool, hours| is_within(hours, times[tool as usize].get(order).copied(), now);
        counts(Tool::Look, 24)
            && (*cents <= 10_000 || counts(Tool::Approve, 12))
            && !counts(Tool::Freeze, 6)
            && with_entry(payments, order, |payments| payments.add(*cents, now))
    }
}

#[derive(Default)]
struct Order {
    times: [Option<Duration>; 3],
    payments: Payments,
}

/// With one lookup for a call.
struct MapForEachKey<'a>(&'a [Request], Vec<HashMap<String, Order>>);

impl Peer for MapForEachKey<'_> {
    fn decide(&mut self, call: usize, now: Duration) -> bool {
        let Request { family, tool, order, cents } = &self.0[call];
        with_entry(&mut self.1[*family], order, |Order { times, payments }| {
            if *tool != Tool::Pay {
                times[*tool as usize] = Some(now);
                return true;
            }
            let counts = |tool: Tool, hours| is_within(hours, times[tool as usize], now);
            counts(Tool::Look, 24)
                && (*cents <= 10_000 || counts(Tool::Approve, 12))
                && !counts(Tool::Freeze, 6)
                && payments.add(*cents, now)
        })
    }
}

pub fn prepare(stream: &Stream) -> [Box<dyn Measured + '_>; 2] {
    [
        rounds(MapForEachRule(&stream.requests, (0..stream.families).map(|_| Family::default()).collect()), stream),
        rounds(MapForEachKey(&stream.requests, (0..stream.families).map(|_| HashMap::new()).collect()), stream),
    ]
}
