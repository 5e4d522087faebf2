//! What a key's machine does between its rows, for `run` and `audit`: it takes offers and timers, or waits for a call.

use std::collections::BTreeMap;

use policy_compiler::folded::Awaited;
use policy_compiler::text::spelled;
use policy_compiler::{Chart, Sender, StateId};
use policy_log::Row;
use serde::Serialize;

use crate::exit::Result;
use crate::terminal::{DOUBTFUL, counted, listed};
use crate::timers::Timers;

/// A step that no row records.
pub struct Due<'a> {
    pub event: &'a str,
    pub time: Option<i128>,
    /// Otherwise it is a timer.
    pub is_offer: bool,
}

impl<'a> Due<'a> {
    /// The next one before `row`, which the caller must take. A row that records it takes its place.
    /// `place` is where the key is, if the policy is one statechart.
    pub fn before(
        row: &Row<'_>,
        place: Option<(&'a Chart, StateId)>,
        timers: Option<&mut Timers<'a>>,
    ) -> Result<Option<Self>> {
        let awaited = place.and_then(|(chart, state)| Some((chart, chart.awaited(state)?)));
        if let Some((chart, Awaited::Offer(offer))) = awaited {
            let event = chart.event_name(offer);
            let time = timers.and_then(|timers| timers.offered_at(row.key)).or(row.time.copied());
            return Ok((event.as_bytes() != row.event).then_some(Self { event, time, is_offer: true }));
        }
        let Some(timers) = timers else { return Ok(None) };
        let due = timers.next_due(row, awaited.is_some())?;
        Ok(due.map(|(event, time)| Self { event, time: Some(time), is_offer: false }))
    }
}

/// Whether it can keep an event.
pub fn defers(chart: &Chart) -> bool {
    chart.events().any(|event| matches!(chart.sender(event), Sender::Queue(_)))
}

/// What a summary says of offers and calls.
#[derive(Default, Serialize)]
pub struct FollowUps<'a> {
    /// Those that no row records.
    #[serde(skip_serializing_if = "is_zero")]
    offers_taken: u64,
    /// For each call, how many keys wait for its outcome when the log ends.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    waiting_calls: BTreeMap<&'a str, u64>,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl<'a> FollowUps<'a> {
    pub fn new(offers_taken: u64) -> Self {
        Self { offers_taken, waiting_calls: BTreeMap::new() }
    }

    /// Notes where a key is when the log ends.
    pub fn end_in(&mut self, (chart, state): (&'a Chart, StateId)) {
        if let Some(Awaited::Outcome(call)) = chart.awaited(state) {
            *self.waiting_calls.entry(chart.action_name(call)).or_default() += 1;
        }
    }

    /// `noun` is what the command calls the rows of one key.
    pub fn lines(&self, noun: &str) -> Vec<String> {
        let mut lines = Vec::new();
        if self.offers_taken > 0 {
            lines.push(format!("{} offered with no row", counted(self.offers_taken, "kept event")));
        }
        if !self.waiting_calls.is_empty() {
            let call = |(call, &keys): (&&str, &u64)| format!("{} in {}", spelled(call), counted(keys, noun));
            let calls = listed(self.waiting_calls.iter().map(call));
            lines.push(format!("{DOUBTFUL}the log ends before the outcome of a call{DOUBTFUL:#}: {calls}"));
        }
        lines
    }
}
