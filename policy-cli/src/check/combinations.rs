//! The `states` of a statechart in `policy check --json`. They may have a million steps, so no tree is made of them.

use std::collections::BTreeMap;

use policy_compiler::{ActionId, Chart, StateId, Visit};
use serde::{Serialize, Serializer};
use serde_json::Value;

#[derive(Serialize)]
struct Extended<T> {
    #[serde(flatten)]
    record: Value,
    #[serde(flatten)]
    more: BTreeMap<&'static str, T>,
}

struct Combinations<'a>(&'a Chart);

/// It has no `on` and no `proposes`, for an event has no one next state and no one action.
#[derive(Serialize)]
struct Combination<'a> {
    accepting: bool,
    active: Vec<&'a str>,
    steps: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    event: &'a str,
    answers: BTreeMap<&'a str, bool>,
    next: &'a str,
    actions: Vec<&'a str>,
}

/// `record`, with `states` in its `chart`.
pub(super) fn added(mut record: Value, chart: &Chart) -> impl Serialize {
    let inner = record.as_object_mut().and_then(|record| record.remove("chart")).unwrap_or_default();
    let inner = Extended { record: inner, more: BTreeMap::from([("states", Combinations(chart))]) };
    Extended { record, more: BTreeMap::from([("chart", inner)]) }
}

impl Serialize for Combinations<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let chart = self.0;
        let step = |(visit, next, actions): (Visit, StateId, &[ActionId])| Step {
            event: chart.event_name(visit.event),
            answers: visit.answers.iter().map(|&(guard, answer)| (chart.guards()[guard].as_str(), answer)).collect(),
            next: chart.state_name(next),
            actions: actions.iter().map(|&action| chart.action_name(action)).collect(),
        };
        serializer.collect_map(chart.states().map(|state| {
            let accepting = chart.is_accepting(state);
            let active = chart.active(state);
            (chart.state_name(state), Combination { accepting, active, steps: chart.steps(state).map(step).collect() })
        }))
    }
}
