//! Reads back when a lock file's timers fire. Its manifest calls every duration `time`, and sorts states and rules.

use std::collections::BTreeMap;
use std::time::Duration;

use super::file::Lock;
use super::unhashed::{DURATION, RULE_TIE, TIMER_TIE, Unhashed};
use crate::model::kinds::Model;
use crate::model::statechart::print::canonical_name;
use crate::model::{Chart, Origin};
use crate::syntax::statechart::{Delay, UNITS};

/// When one timer fires.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// How long it runs.
    pub delay: Delay,
    /// Of equal deadlines the least fires first. It is the place of its rule, and then its own.
    pub rank: (usize, usize),
}

/// For each chart of a policy, a [`Timing`] for each of its timers.
pub type Schedule = Vec<Vec<Timing>>;

impl Lock {
    /// The timings of the policy that was locked. `None` if the file is older than the record of them, or leaves
    /// the order of equal deadlines open, as it can where timers share an event.
    #[doc(hidden)]
    #[must_use]
    pub fn schedule(&self) -> Option<Schedule> {
        let unhashed = self.unhashed.as_ref()?;
        let rule_ranks = match &self.model {
            Model::Single(_) | Model::Product(_) => vec![0],
            Model::Gate(_) => return None,
            Model::System(system) => {
                ranks(unhashed, RULE_TIE, &system.rules.iter().map(|rule| rule.name.as_str()).collect::<Vec<_>>())?
            }
        };
        self.model.charts().into_iter().zip(rule_ranks).map(|(chart, rank)| timings(unhashed, chart, rank)).collect()
    }
}

fn timings(unhashed: &Unhashed, chart: &Chart, rule_rank: usize) -> Option<Vec<Timing>> {
    let statechart = match &chart.origin {
        Origin::Generated | Origin::Authored => return Some(Vec::new()),
        Origin::Statechart(statechart) => statechart,
    };
    let events: Vec<&str> = chart.events().map(|event| chart.event_name(event)).collect();
    let event_ranks = ranks(unhashed, TIMER_TIE, &events)?;
    let mut timings = Vec::new();
    for timer in statechart.timers() {
        let durations = unhashed.get(DURATION, events[timer.event.index()])?;
        let in_state = format!(" in {}", canonical_name(&statechart.hierarchy.nodes[timer.state].name));
        let text = if durations.contains(' ') {
            items(durations).find_map(|it| it.strip_suffix(&in_state))?
        } else {
            durations
        };
        timings.push(Timing { delay: delay(text)?, rank: (rule_rank, event_ranks[timer.event.index()]) });
    }
    Some(timings)
}

/// The inverse of [`Delay`]'s `Display`.
fn delay(text: &str) -> Option<Delay> {
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    if number.is_empty() {
        return Some(Delay::Named(text.to_owned()));
    }
    let (_, micros) = UNITS.into_iter().find(|&(name, _)| name == unit)?;
    Some(Delay::Fixed(Duration::from_micros(number.parse::<u64>().ok()?.checked_mul(micros)?)))
}

/// The items of a list with commas. A name in quotes may hold a comma, but no quote.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let is_separator = move |c: char| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    };
    list.split(is_separator).map(str::trim_start)
}

/// Each name's place in a topological order of a section's `before` entries, or `None` if they have a cycle.
fn ranks(unhashed: &Unhashed, section: &str, names: &[&str]) -> Option<Vec<usize>> {
    let indexes: BTreeMap<String, usize> = names.iter().map(|name| canonical_name(name)).zip(0..).collect();
    let mut successors = vec![Vec::new(); names.len()];
    let mut predecessor_counts = vec![0_usize; names.len()];
    for (name, successors) in names.iter().zip(&mut successors) {
        let Some(entry) = unhashed.get(section, name) else { continue };
        for later in items(entry.strip_prefix("before ")?) {
            let later = *indexes.get(later)?;
            successors.push(later);
            predecessor_counts[later] += 1;
        }
    }
    let mut ready: Vec<usize> = (0..names.len()).filter(|&index| predecessor_counts[index] == 0).collect();
    let mut ranks = vec![0; names.len()];
    for rank in 0..names.len() {
        let next = ready.pop()?;
        ranks[next] = rank;
        for &later in &successors[next] {
            predecessor_counts[later] -= 1;
            ready.extend((predecessor_counts[later] == 0).then_some(later));
        }
    }
    Some(ranks)
}
