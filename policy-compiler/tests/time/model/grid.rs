//! Visits every world of a chart, with time in steps of half a millisecond. Each of its runs is a real one.

use std::collections::{BTreeSet, HashMap};

use super::MS;
use super::chart::{Chart, EVENTS, Trigger};
use super::claims::{Claim, Watch};
use super::world::{Letter, World};

const TICK: i64 = MS / 2;
/// Stands in for a lateness or a length without a bound.
const LONG: i64 = 5 * MS;
/// A stopwatch stops here.
pub const HORIZON: i64 = 10 * MS;
const MOST_WORLDS: usize = 5000;

pub struct Grid {
    nodes: Vec<(World, Watch)>,
    /// From, by an event or by waiting, and to.
    edges: Vec<(usize, Option<Letter>, usize)>,
    /// The least time from a Y to an X that the claim minds.
    pub least_gap: Option<i64>,
}

/// What `make` gives for each choice of the named durations' lengths.
fn choices<T>(chart: &Chart, make: impl Fn(&mut dyn FnMut(usize) -> i64) -> T) -> Vec<T> {
    let mut results = Vec::new();
    let mut pending: Vec<Vec<i64>> = vec![Vec::new()];
    while let Some(chosen) = pending.pop() {
        let mut lengths = chosen.iter();
        let mut open = None;
        let result = make(&mut |row| {
            lengths.next().copied().unwrap_or_else(|| {
                open.get_or_insert(row);
                0
            })
        });
        let (least, most) = match open.map(|row| chart.rows[row].trigger) {
            None => {
                results.push(result);
                continue;
            }
            Some(Trigger::Between(least, most)) => (least * MS, most * MS),
            Some(_) => (0, LONG),
        };
        pending.extend((least / TICK..=most / TICK).map(|ticks| [&chosen[..], &[ticks * TICK]].concat()));
    }
    results
}

impl Grid {
    /// Unless it is too large for a quick test.
    pub fn of(chart: &Chart, claim: Claim) -> Option<Self> {
        let latency = Some(chart.latency.map_or(LONG, |latency| latency * MS));
        let starts = choices(chart, |lengths| (World::start(chart, lengths), None));
        let mut numbers: HashMap<(World, Watch), usize> = starts.iter().cloned().zip(0..).collect();
        let mut this = Self { nodes: starts, edges: Vec::new(), least_gap: None };
        for from in 0..MOST_WORLDS {
            let Some((world, watch)) = this.nodes.get(from).cloned() else { return Some(this) };
            let later = claim.wait(watch, TICK).map(|since| since.min(HORIZON));
            let mut next = Vec::from_iter(world.after_waiting(TICK, latency).map(|world| (None, (world, later))));
            for letter in (0..EVENTS.len()).map(Letter::Event).chain(world.due().map(Letter::Timer)) {
                for (world, letters) in
                    choices(chart, |lengths| world.step(chart, letter, lengths)).into_iter().flatten()
                {
                    let mut watch = watch;
                    this.least_gap = this.least_gap.into_iter().chain(claim.read(&mut watch, &letters)).min();
                    next.push((Some(letter), (world, watch)));
                }
            }
            for (letter, node) in next {
                let to = *numbers.entry(node.clone()).or_insert(this.nodes.len());
                this.nodes.extend((to == this.nodes.len()).then_some(node));
                this.edges.push((from, letter, to));
            }
        }
        None
    }

    pub fn longest_wait(&self) -> i64 {
        self.nodes.iter().filter_map(|(_, watch)| *watch).max().unwrap_or(0)
    }

    /// The rows of the timers that run and never fire.
    pub fn starved(&self) -> BTreeSet<usize> {
        let fires = |row: usize| self.nodes.iter().any(|(world, _)| world.due() == Some(row));
        let running: BTreeSet<usize> = self.nodes.iter().flat_map(|(world, _)| &world.timers).map(|it| it.1).collect();
        running.into_iter().filter(|&row| !fires(row)).collect()
    }

    pub fn holds(&self, chart: &Chart, claim: Claim) -> bool {
        if claim.asks_for_a_way() {
            return self.has_ways(claim, false);
        }
        !self.least_gap.is_some_and(|gap| claim.is_broken_by(gap))
            && !self.nodes.iter().any(|(world, watch)| claim.is_broken_in(chart, world, *watch))
    }

    /// Whether a way leads to the goal from each world in which no timer is due.
    pub fn has_ways(&self, claim: Claim, is_punctual: bool) -> bool {
        let is_goal = |(world, watch): &(World, Watch)| match claim {
            Claim::Reachable { state, .. } => world.states[0] == state,
            _ => watch.is_some(),
        };
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for &(from, letter, to) in &self.edges {
            let is_usable = match letter {
                None => !is_punctual || self.nodes[from].0.due().is_none(),
                Some(Letter::Event(_)) => !matches!(claim, Claim::Reachable { by_timers: true, .. }),
                Some(_) => true,
            };
            sources[to].extend(is_usable.then_some(from));
        }
        let mut has_a_way: Vec<bool> = self.nodes.iter().map(is_goal).collect();
        let mut pending: Vec<usize> = (0..self.nodes.len()).filter(|&node| has_a_way[node]).collect();
        while let Some(node) = pending.pop() {
            pending.extend(sources[node].iter().filter(|&&from| !std::mem::replace(&mut has_a_way[from], true)));
        }
        self.nodes.iter().zip(has_a_way).all(|((world, _), has_a_way)| has_a_way || world.due().is_some())
    }
}
