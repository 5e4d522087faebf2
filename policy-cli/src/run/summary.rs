//! What a whole replay came to.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;

use policy_compiler::text::spelled;
use policy_log::Ending;
use serde::Serialize;

use super::decision::Decision;
use super::replay::Replay;
use super::stepper::Stepper;
use super::tally::{Tally, Untaken};
use crate::args::RunArgs;
use crate::doubt::Doubt;
use crate::due::FollowUps;
use crate::exit::Result;
use crate::json;
use crate::log::Skipped;
use crate::terminal::{self, counted, listed};

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    pub events: u64,
    keys: u64,
    handled: u64,
    refused: u64,
    unknown: u64,
    /// Only with a contract.
    #[serde(skip_serializing_if = "Option::is_none")]
    blocked: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timers_fired: Option<u64>,
    #[serde(flatten)]
    follow_ups: FollowUps<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    doubts: Vec<Doubt>,
    actions: BTreeMap<&'a str, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refused_by: Option<BTreeMap<&'a str, u64>>,
    first_refusals: &'a [Decision<'a>],
    transitions: u64,
    never_taken: Vec<Untaken<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<Skipped>,
}

impl<'a> Summary<'a> {
    pub(super) fn of<'p: 'a>(replay: &'a Replay<'p, impl Stepper<'p>>, ending: &Ending) -> Self {
        let Tally { handled, refused, actions, refused_by, transitions, never_taken } = replay.stepper.tally();
        let unknown = replay.unknown;
        let first_refusals = &replay.first_refusals;
        let handled = handled - replay.fired - replay.offered;
        let mut follow_ups = FollowUps::new(replay.offered);
        if replay.has_follow_ups {
            for place in replay.machines.states().filter_map(|state| replay.stepper.place(state)) {
                follow_ups.end_in(place);
            }
        }
        let mut doubts = Vec::from_iter(Doubt::keys(&replay.machines, replay.log));
        if unknown > 0 {
            doubts.extend(first_refusals.first().and_then(|first| Doubt::misread(replay.log, &first.event)));
        }
        // A list of events with no times is a script, in which a timer fires only where it stands.
        if let Some(timers) = replay.timers.as_ref().filter(|_| ending.has_times) {
            doubts.extend(Doubt::timers(timers, replay.model.rules(), ending));
        }
        let events = handled + refused + unknown + replay.blocked;
        let keys = replay.machine_count();
        Self {
            events,
            keys,
            handled,
            refused,
            unknown,
            blocked: replay.contracts.map(|_| replay.blocked),
            timers_fired: (replay.fired > 0).then_some(replay.fired),
            follow_ups,
            doubts,
            actions,
            refused_by,
            first_refusals,
            transitions,
            never_taken,
            skipped: Skipped::of(ending),
        }
    }

    pub(super) fn passes(&self) -> bool {
        self.handled == self.events && self.doubts.is_empty()
    }

    pub(super) fn print(&self, args: &RunArgs) -> Result<()> {
        if args.json {
            return json::print(&BTreeMap::from([("summary", self)]));
        }
        let Self { handled, refused, unknown, actions, transitions, never_taken, .. } = self;
        let mut lines = if args.quiet { Vec::new() } else { vec![String::new()] };
        let blocked = self.blocked.map(|count| format!(", {count} blocked")).unwrap_or_default();
        lines.push(headline(self.events, self.keys, [*handled, *refused, *unknown]) + &blocked);
        lines.extend(self.skipped.iter().flat_map(Skipped::lines));
        lines.extend(self.timers_fired.map(|count| format!("{} fired by the log's clock", counted(count, "timer"))));
        lines.extend(self.follow_ups.lines("key"));
        if !actions.is_empty() {
            let actions = actions.iter().map(|(action, count)| format!("{count} {}", spelled(action)));
            lines.push(format!("actions proposed: {}", listed(actions)));
        }
        lines.extend(self.refused_by.as_ref().and_then(refusals_by_rule));
        lines.extend(first_refusals(self.first_refusals));
        lines.push(format!("transitions never taken: {} of {transitions}", never_taken.len()));
        if self.refused_by.is_some() {
            // A line for each state of each rule would bury the rest.
            let of_one_rule = never_taken.chunk_by(|a, b| a.rule == b.rule);
            let counts = of_one_rule.filter_map(|all| Some(format!("{} {}", all.len(), spelled(all[0].rule?))));
            lines.extend((!never_taken.is_empty()).then(|| format!("  by rule: {}", listed(counts))));
        } else {
            for from_one_state in never_taken.chunk_by(|a, b| a.state == b.state) {
                let place = from_one_state[0].state.map_or("every state".to_owned(), spelled);
                lines.push(format!("  from {place}{}", triggers(from_one_state)));
            }
        }
        lines.extend(self.doubts.iter().map(Doubt::to_string));
        terminal::print(&lines)
    }
}

pub(super) fn headline(events: u64, keys: u64, [handled, refused, unknown]: [u64; 3]) -> String {
    let keys = if keys > 1 { format!(" of {keys} keys") } else { String::new() };
    let events = counted(events, "event");
    format!("{events}{keys}: {handled} handled, {refused} refused, {unknown} unknown")
}

pub(super) fn refusals_by_rule(counts: &BTreeMap<&str, u64>) -> Option<String> {
    let mut counts: Vec<(&&str, &u64)> = counts.iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let shown = counts.iter().map(|(rule, count)| format!("{count} {}", spelled(rule)));
    (!counts.is_empty()).then(|| format!("refusals by rule: {}", listed(shown)))
}

pub(super) fn first_refusals(decisions: &[impl Display]) -> impl Iterator<Item = String> {
    let heading = (!decisions.is_empty()).then(|| "first refusals:".to_owned());
    heading.into_iter().chain(decisions.iter().map(|decision| format!("  {decision}")))
}

/// Such as ` on a, b` for a flat policy, and `: a [x < 3]; after 5s` for a statechart.
fn triggers(transitions: &[Untaken<'_>]) -> String {
    let trigger = |transition: &Untaken<'_>| match transition.condition.as_deref() {
        None => spelled(&transition.event),
        Some("") => transition.event.clone(),
        Some(condition) => format!("{} [{condition}]", transition.event),
    };
    let triggers: Vec<String> = transitions.iter().map(trigger).collect();
    if transitions[0].condition.is_none() {
        format!(" on {}", triggers.join(", "))
    } else {
        format!(": {}", triggers.join("; "))
    }
}
