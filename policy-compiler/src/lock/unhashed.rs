//! What a lock file records after its manifest: all else in a policy's text that changes what runs.
//!
//! The fingerprint does not cover it, for it changes the meaning of no saved state. To record something more, add a
//! section in `Unhashed::of`. Writing, reading and comparing take any section.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::names::{escape, read_name};
use super::outline::key_and_value;
use super::{foreign_line, unquoted};
use crate::compare::translation::Translation;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::text::{printable, spelled};
use crate::model::kinds::Model;
use crate::model::rules::Rule;
use crate::model::statechart::Statechart;
use crate::model::statechart::print::canonical_name;
use crate::model::{Chart, Origin};
use crate::prml::render_string;
use crate::syntax::statechart::Delay;

/// It sorts after every key of a manifest, so the whole file is canonical too.
pub(super) const KEY: &str = "unhashed:";

pub(super) const DURATION: &str = "duration";
const EVENT: &str = "event";
const LIMIT: &str = "limit";
const OBLIGATION: &str = "obligation";
const RANGE: &str = "range";
pub(super) const RULE_TIE: &str = "rule_tie";
pub(super) const TIMER_TIE: &str = "timer_tie";

/// Values in printable ASCII, by section and name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unhashed(BTreeMap<(String, String), String>);

/// An entry on which two versions differ. `Display` is a phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnhashedChange {
    /// The section, such as `duration`.
    pub section: String,
    /// The event or rule.
    pub name: String,
    /// The old value, if there was one.
    pub old: Option<String>,
    /// The new value, if there is one.
    pub new: Option<String>,
}

impl fmt::Display for UnhashedChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: ", printable(&self.section).replace('_', " "), spelled(&self.name))?;
        let [old, new] = [&self.old, &self.new].map(|value| value.as_deref().map(printable));
        match (old, new) {
            (Some(old), Some(new)) => write!(f, "was `{old}`, and is `{new}`"),
            (Some(old), None) => write!(f, "`{old}` is gone"),
            (None, new) => write!(f, "`{}` is new", new.unwrap_or_default()),
        }
    }
}

impl Unhashed {
    /// That of a compiled policy.
    pub(super) fn of(model: &Model) -> Self {
        let mut this = Self::obligations(model.rules());
        for event in model.events() {
            let lines = [("host", model.hosts.contains(&event)), ("ignore", model.is_ignored(event))];
            let lines: Vec<&str> = lines.iter().filter(|(_, lists)| *lists).map(|(line, _)| *line).collect();
            if !lines.is_empty() {
                this.add(EVENT, model.event_name(event), lines.join(", "));
            }
        }
        for chart in model.charts() {
            match &chart.origin {
                Origin::Generated | Origin::Authored => {}
                Origin::Statechart(statechart) => this.add_timers(chart, statechart),
            }
        }
        for (_, timer) in model.timers() {
            if let (Delay::Named(name), Some(range)) = (&timer.delay, &timer.leeway.range) {
                this.add(RANGE, name, format!("{}..={}", Delay::Fixed(*range.start()), Delay::Fixed(*range.end())));
            }
        }
        if let Some(latency) = model.latency() {
            this.add(LIMIT, "latency", Delay::Fixed(latency).to_string());
        }
        let timed: Vec<&Rule> = model.rules().iter().filter(|rule| !rule.chart.timers().is_empty()).collect();
        for pair in timed.windows(2) {
            this.add(RULE_TIE, &pair[0].name, format!("before {}", canonical_name(&pair[1].name)));
        }
        this
    }

    /// A system's manifest has these too, so even a lock file without this part tells them.
    pub(super) fn obligations(rules: &[Rule]) -> Self {
        let mut this = Self::default();
        for rule in rules {
            if let Some(property) = rule.property.as_ref().filter(|property| property.is_obligation) {
                this.add(OBLIGATION, &rule.name, property.text.clone());
            }
        }
        this
    }

    pub(super) fn get(&self, section: &str, name: &str) -> Option<&str> {
        self.0.get(&(section.to_owned(), name.to_owned())).map(String::as_str)
    }

    fn add(&mut self, section: &str, name: &str, value: String) {
        self.0.insert((section.to_owned(), name.to_owned()), value);
    }

    fn add_timers(&mut self, chart: &Chart, statechart: &Statechart) {
        let timers = statechart.timers();
        let event = |timer: usize| chart.event_name(timers[timer].event);
        // Timers of several states may share an event.
        let mut durations: BTreeMap<&str, BTreeMap<String, String>> = BTreeMap::new();
        for (number, timer) in timers.iter().enumerate() {
            let state = canonical_name(&statechart.hierarchy.nodes[timer.state].name);
            durations.entry(event(number)).or_default().insert(state, timer.delay.to_string());
        }
        for (event, by_state) in durations {
            let distinct: BTreeSet<&String> = by_state.values().collect();
            let parts: Vec<String> = if distinct.len() == 1 {
                distinct.into_iter().cloned().collect()
            } else {
                by_state.iter().map(|(state, delay)| format!("{delay} in {state}")).collect()
            };
            self.add(DURATION, event, parts.join(", "));
        }
        // Equal deadlines fire in the order of the text. Only that of timers which run together is recorded.
        let configurations = &statechart.folded().configurations;
        let neighbours: BTreeSet<&[usize]> = configurations.iter().flat_map(|it| it.timers.windows(2)).collect();
        let mut followers: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for pair in neighbours {
            followers.entry(event(pair[0])).or_default().insert(canonical_name(event(pair[1])));
        }
        for (event, later) in followers {
            self.add(TIMER_TIE, event, format!("before {}", Vec::from_iter(later).join(", ")));
        }
    }

    /// Where `new` differs from this, whose events `translation` renames or drops.
    #[must_use]
    pub fn changes(&self, new: &Self, translation: &Translation) -> Vec<UnhashedChange> {
        let is_dropped = |(section, name): &(String, String)| names_events(section) && translation.is_dropped(name);
        let old = self.renamed(&translation.renames);
        let keys: BTreeSet<&(String, String)> = old.0.keys().chain(new.0.keys()).collect();
        keys.into_iter()
            .filter(|key| !is_dropped(key) && old.0.get(key) != new.0.get(key))
            .map(|key| UnhashedChange {
                section: key.0.clone(),
                name: key.1.clone(),
                old: old.0.get(key).cloned(),
                new: new.0.get(key).cloned(),
            })
            .collect()
    }

    fn renamed(&self, renames: &[(String, String)]) -> Self {
        let new_name = |name: &str| renames.iter().find(|(old, _)| old == name).map(|(_, new)| new.as_str());
        let mut this = Self::default();
        for ((section, name), value) in &self.0 {
            let name = new_name(name).filter(|_| names_events(section)).unwrap_or(name);
            let has_events = [OBLIGATION, TIMER_TIE].contains(&section.as_str());
            let piece = |piece: &str| {
                let word = piece.trim_end_matches([' ', ',', '(', ')']);
                let new = renames.iter().find(|(old, _)| has_events && canonical_name(old) == word);
                new.map_or_else(|| piece.to_owned(), |(_, new)| canonical_name(new) + &piece[word.len()..])
            };
            this.add(section, name, value.split_inclusive([' ', ',', '(', ')']).map(piece).collect());
        }
        this
    }

    pub(super) fn text(&self) -> String {
        if self.0.is_empty() {
            return format!("{KEY} {{}}\n");
        }
        // Keys go by their escaped bytes, which is not always the order of the names.
        let mut sections: BTreeMap<String, BTreeMap<String, &str>> = BTreeMap::new();
        for ((section, name), value) in &self.0 {
            sections.entry(escape(section)).or_default().insert(escape(name), value);
        }
        let mut text = format!("{KEY}\n");
        for (section, entries) in sections {
            text.extend(["  ", &render_string(&section), ":\n"]);
            for (name, value) in entries {
                text.extend(["    ", &render_string(&name), ": ", &render_string(value), "\n"]);
            }
        }
        text
    }

    /// `text` begins with [`KEY`], at `offset` in its file. Sections of a later release are kept as they are.
    pub(super) fn read(text: &str, offset: usize) -> Result<Self, Diagnostic> {
        let mut this = Self::default();
        let mut section = None;
        let mut at = offset;
        for line in text.split_inclusive('\n') {
            if let Some(entry) = line.strip_prefix("    ") {
                let (name, value) = key_and_value(entry.trim_ascii_end()).ok_or_else(|| foreign_line(at))?;
                let key = section.clone().zip(read_name(name)).ok_or_else(|| foreign_line(at))?;
                this.0.insert(key, unquoted(value));
            } else if at > offset {
                let name = line.strip_prefix("  ").and_then(|line| line.strip_suffix(":\n")).and_then(read_name);
                section = Some(name.ok_or_else(|| foreign_line(at))?);
            }
            at += line.len();
        }
        super::first_difference(text, &this.text()).map_or(Ok(this), |at| Err(foreign_line(offset + at)))
    }
}

fn names_events(section: &str) -> bool {
    [DURATION, EVENT, TIMER_TIE].contains(&section)
}
