//! What a whole audit came to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use policy_compiler::Alphabet;
use policy_compiler::text::{nearest, printable, spelled, spelled_event};
use policy_log::Ending;
use serde::{Serialize, Serializer};

use super::activation::{is_assertion_tested, is_tested};
use super::events::Events;
use super::rules::{Kind, Rule, Rules};
use crate::doubt::Doubt;
use crate::due::FollowUps;
use crate::exit::Result;
use crate::finding::Finding;
use crate::json;
use crate::log::Skipped;
use crate::terminal::{self, BAD, DOUBTFUL, GOOD, counted, listed};

/// How many findings the report shows for each rule.
pub(super) const FIRST_FINDINGS: usize = 3;
/// How many unknown events the report names.
const MOST_UNKNOWN: usize = 40;

/// How many cases broke one rule, or left it open.
#[derive(Default, Serialize)]
pub(super) struct Tally<'a> {
    pub violated: u64,
    pub open: u64,
    /// Only in a gate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overdue: Option<u64>,
    /// In all cases together. Only a gate counts them, for one case of it may hold any number of keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<u64>,
    #[serde(skip)]
    pub first: Vec<Finding<'a>>,
}

#[derive(Default, Serialize)]
pub(super) struct Summary<'a> {
    pub cases: u64,
    pub conforming: u64,
    #[serde(serialize_with = "as_object")]
    pub rules: Vec<(&'a str, Tally<'a>)>,
    pub events: u64,
    pub untested: Vec<&'a str>,
    /// The rows whose event the policy does not name.
    pub unknown: u64,
    /// The most frequent first.
    #[serde(serialize_with = "as_object")]
    pub unknown_events: Vec<(String, u64)>,
    /// Events that only the `events` line names.
    #[serde(serialize_with = "as_object")]
    pub unreceived_events: Vec<(&'a str, u64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Skipped>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timers_fired: Option<u64>,
    #[serde(flatten)]
    pub follow_ups: FollowUps<'a>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub unjudged_assertions: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// Those of `rules` that are assertions or contracts, whose names say so.
    #[serde(skip)]
    pub assertions: Vec<&'a str>,
    #[serde(skip)]
    pub known_events: Vec<&'a str>,
}

fn as_object<S: Serializer>(
    members: &[(impl Serialize, impl Serialize)],
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(members.iter().map(|(name, value)| (name, value)))
}

impl<'a> Summary<'a> {
    /// `derived` counts the timers that the log's clock fired, by event, and then the actions.
    pub(super) fn new(
        rules: &'a Rules<'a>,
        tallies: Vec<Tally<'a>>,
        (events, derived): (&Events, &[u64]),
        (cases, conforming): (u64, u64),
        follow_ups: FollowUps<'a>,
        doubts: Vec<Doubt>,
        ending: &Ending,
    ) -> Self {
        let system = rules.system;
        let counts = &events.counts;
        let mut seen = derived.to_vec();
        for (seen, count) in seen.iter_mut().zip(&counts[..events.known]) {
            *seen += count;
        }
        let is_untested = |rule: &Rule<'_>| match rule.kind {
            Kind::Member(member) => !is_tested(member, &seen),
            Kind::Assertion(assertion) => !is_assertion_tested(assertion, system, &seen),
            Kind::Contract(contract) => {
                let mut listed = contract.triggers.iter().filter_map(|trigger| system.find_action(&trigger.action));
                listed.all(|action| seen[events.known + action.index()] == 0)
            }
            Kind::EventsLine | Kind::Unjudged => false,
        };
        let untested = rules.list.iter().zip(&tallies).filter(|(rule, tally)| tally.violated == 0 && is_untested(rule));
        let shown = rules.list.iter().filter(|rule| !matches!(rule.kind, Kind::Unjudged));
        Self {
            cases,
            conforming,
            untested: untested.map(|(rule, _)| &*rule.name).collect(),
            rules: shown.clone().map(|rule| &*rule.name).zip(tallies).collect(),
            assertions: shown
                .filter(|it| matches!(it.kind, Kind::Assertion(_) | Kind::Contract(_)))
                .map(|it| &*it.name)
                .collect(),
            unjudged_assertions: rules.unjudged,
            timers_fired: Some(derived[..events.known].iter().sum()).filter(|&count| count > 0),
            follow_ups,
            doubts,
            ..Self::of_events(system, &rules.unreceived, events, ending)
        }
    }

    /// With nothing yet about cases or rules.
    pub(super) fn of_events(alphabet: &'a Alphabet, unreceived: &[bool], events: &Events, ending: &Ending) -> Self {
        let counts = &events.counts;
        let mut unknown_events: Vec<(String, u64)> = (events.known..counts.len())
            .filter_map(|event| Some((events.name(event)?.to_owned(), counts[event])))
            .collect();
        unknown_events.sort_by_key(|&(_, count)| Reverse(count));
        let unreceived = alphabet.events().filter(|&it| unreceived[it.index()]);
        let unreceived = unreceived.map(|event| (alphabet.event_name(event), counts[event.index()]));
        Self {
            events: counts.iter().sum(),
            unknown: counts[events.known..].iter().sum(),
            unknown_events,
            unreceived_events: unreceived.filter(|&(_, count)| count > 0).collect(),
            skipped: Skipped::of(ending),
            known_events: alphabet.events().map(|event| alphabet.event_name(event)).collect(),
            ..Self::default()
        }
    }

    pub(super) fn passes(&self, allows_open: bool) -> bool {
        let is_kept = |tally: &Tally<'_>| tally.violated + tally.overdue.unwrap_or(0) == 0;
        self.doubts.is_empty() && self.rules.iter().all(|(_, tally)| is_kept(tally) && (allows_open || tally.open == 0))
    }

    pub(super) fn print(&self, is_json: bool) -> Result<()> {
        if is_json {
            return json::print(&BTreeMap::from([("summary", self)]));
        }
        let events = counted(self.events, "event");
        let cases = counted(self.cases, "case");
        let is_partial = self.doubts.iter().any(|doubt| doubt.rule.is_some());
        let caveat = if is_partial { " as far as judged" } else { "" };
        let mut lines = vec![format!("{events} of {cases}: {} conforming{caveat}", self.conforming)];
        lines.extend(self.skipped.iter().flat_map(Skipped::lines));
        lines.extend(self.timers_fired.map(|count| format!("{} fired by the log's clock", counted(count, "timer"))));
        lines.extend(self.follow_ups.lines("case"));
        let shown = |name: &str, lead: &str| {
            if self.assertions.contains(&name) { printable(name) } else { format!("{lead}{}", spelled(name)) }
        };
        for (name, tally) in self.rules.iter().filter(|(name, _)| !self.untested.contains(name)) {
            if tally.violated == 0 && self.doubts.iter().any(|doubt| doubt.rule.as_deref() == Some(name)) {
                lines.push(format!("{}: {DOUBTFUL}not judged{DOUBTFUL:#}", shown(name, "rule ")));
            } else {
                lines.extend(tally.lines(&shown(name, "rule ")));
            }
        }
        if !self.untested.is_empty() {
            let names: Vec<String> = self.untested.iter().map(|name| shown(name, "")).collect();
            lines.push(format!("{DOUBTFUL}never put to the test{DOUBTFUL:#}: {}", names.join(", ")));
        }
        if !self.unjudged_assertions.is_empty() {
            let texts = listed(self.unjudged_assertions.iter().map(|text| format!("`{}`", printable(text))));
            lines.push(format!("assertions that only `policy check` judges: {texts}"));
        }
        if self.unknown > 0 {
            // Looking for the name that was meant is slow, so it is done only for those that are shown.
            let (first, rest) = self.unknown_events.split_at(self.unknown_events.len().min(MOST_UNKNOWN));
            let names = listed(first.iter().map(|(name, count)| self.unknown_event(name, *count)));
            let names = if rest.is_empty() { names } else { format!("{names} and {} more", rest.len()) };
            let is_whole = self.unknown_events.iter().map(|(_, count)| count).sum::<u64>() == self.unknown;
            let rest = if is_whole { "" } else { ", and others whose names were not kept" };
            lines.push(format!("{} that the policy does not name: {names}{rest}", counted(self.unknown, "event")));
        }
        if !self.unreceived_events.is_empty() {
            let names = self.unreceived_events.iter().map(|(name, count)| format!("{count} {}", spelled(name)));
            lines.push(format!("events that no rule receives, so that a machine would refuse them: {}", listed(names)));
        }
        lines.extend(self.doubts.iter().map(Doubt::to_string));
        terminal::print(&lines)
    }

    fn unknown_event(&self, name: &str, count: u64) -> String {
        let meant = nearest(name, self.known_events.iter().copied());
        let meant = meant.map(|meant| format!(" (did you mean {}?)", spelled_event(meant)));
        format!("{count} {}{}", spelled_event(name), meant.unwrap_or_default())
    }
}

impl Tally<'_> {
    fn lines(&self, heading: &str) -> Vec<String> {
        let counts = [
            (BAD, "violated", self.violated),
            (BAD, "overdue", self.overdue.unwrap_or(0)),
            (DOUBTFUL, "open", self.open),
        ];
        let counts = counts.into_iter().filter(|&(.., cases)| cases > 0);
        let verdicts: Vec<String> = counts
            .map(|(style, status, cases)| format!("{style}{status}{style:#} in {}", counted(cases, "case")))
            .collect();
        if verdicts.is_empty() {
            return vec![format!("{heading}: {GOOD}kept{GOOD:#}")];
        }
        let message = self.first.first().and_then(|finding| finding.message);
        let message = message.map(|message| format!(": {}", printable(message))).unwrap_or_default();
        let mut lines = vec![format!("{heading}: {}{message}", verdicts.join(", "))];
        lines.extend(self.first.iter().map(|finding| format!("  {finding}")));
        let more = self.findings.unwrap_or(self.violated + self.open) - self.first.len() as u64;
        lines.extend((more > 0).then(|| format!("  and {more} more")));
        lines
    }
}
