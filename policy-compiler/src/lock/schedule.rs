//! Reads back when a lock file's timers fire. Its manifest calls every duration `time`, and sorts states and rules.

use std::collections::BTreeMap;
use std::time::Duration;

use super::file::Lock;
use super::unhashed::{DURATION, RULE_TIE, TIMER_TIE, Unhashed, UnhashedChange};
use crate::compare::restarts::Delays;
use crate::compare::translation::Translation;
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
        let charts = self.model.charts().into_iter().zip(self.delays()?).zip(self.rule_ranks()?);
        charts.map(|((chart, delays), rank)| timings(unhashed, chart, delays, rank)).collect()
    }

    /// The lengths of its timers. `None` if the file is older than the record of them.
    #[doc(hidden)]
    #[must_use]
    pub fn delays(&self) -> Option<Delays> {
        let unhashed = self.unhashed.as_ref()?;
        self.model.charts().into_iter().map(|chart| delays(unhashed, chart)).collect()
    }

    /// Two timers of different rules whose equal deadlines `new` fires in the other order. The unhashed part names only
    /// the rules, so it does not show timers that have changed places.
    #[doc(hidden)]
    #[must_use]
    pub fn swapped_timers(&self, new: &Self, translation: &Translation) -> Option<UnhashedChange> {
        let new_ranks = new.timer_ranks()?;
        let both = |(event, before): (&str, usize)| {
            let (&name, &now) = new_ranks.get_key_value(translation.new_name(event)?)?;
            Some((before, now, name))
        };
        let mut timers: Vec<_> = self.timer_ranks()?.into_iter().filter_map(both).collect();
        timers.sort_unstable();
        let pair = timers.windows(2).find(|pair| pair[0].1 > pair[1].1)?;
        let [old, new] = ["before", "after"].map(|order| Some(format!("{order} {}", canonical_name(pair[1].2))));
        Some(UnhashedChange { section: TIMER_TIE.to_owned(), name: pair[0].2.to_owned(), old, new })
    }

    /// For each timer's event, the rank of its rule.
    fn timer_ranks(&self) -> Option<BTreeMap<&str, usize>> {
        let mut ranks = BTreeMap::new();
        for (chart, rank) in self.model.charts().into_iter().zip(self.rule_ranks()?) {
            ranks.extend(chart.timers().iter().map(|timer| (chart.event_name(timer.event), rank)));
        }
        Some(ranks)
    }

    fn rule_ranks(&self) -> Option<Vec<usize>> {
        match &self.model {
            Model::Single(_) | Model::Product(_) => Some(vec![0]),
            Model::Gate(_) => None,
            Model::System(system) => {
                let names: Vec<&str> = system.rules.iter().map(|rule| rule.name.as_str()).collect();
                ranks(self.unhashed.as_ref()?, RULE_TIE, &names)
            }
        }
    }
}

fn timings(unhashed: &Unhashed, chart: &Chart, delays: Vec<Delay>, rule_rank: usize) -> Option<Vec<Timing>> {
    if delays.is_empty() {
        return Some(Vec::new());
    }
    let events: Vec<&str> = chart.events().map(|event| chart.event_name(event)).collect();
    let event_ranks = ranks(unhashed, TIMER_TIE, &events)?;
    let ranks = chart.timers().iter().map(|timer| (rule_rank, event_ranks[timer.event.index()]));
    Some(delays.into_iter().zip(ranks).map(|(delay, rank)| Timing { delay, rank }).collect())
}

fn delays(unhashed: &Unhashed, chart: &Chart) -> Option<Vec<Delay>> {
    let statechart = match &chart.origin {
        Origin::Generated | Origin::Authored => return Some(Vec::new()),
        Origin::Statechart(statechart) => statechart,
    };
    let mut delays = Vec::new();
    for timer in statechart.timers() {
        let durations = unhashed.get(DURATION, chart.event_name(timer.event))?;
        let in_state = format!(" in {}", canonical_name(&statechart.hierarchy.nodes[timer.state].name));
        let text = if durations.contains(' ') {
            items(durations).find_map(|it| it.strip_suffix(&in_state))?
        } else {
            durations
        };
        delays.push(delay(text)?);
    }
    Some(delays)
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
