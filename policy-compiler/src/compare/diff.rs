//! Compares what two charts do, whatever their states are called.

use std::fmt;

use super::pairs::{PairStart, PairStep, Pairs};
use super::translation::Translation;
use crate::diagnostic::text::{first_names, quoted};
use crate::diagnostic::{Diagnostic, Trace};
use crate::model::{Chart, StateId};
use crate::settings::Budget;

/// How a new policy differs from an old one on some run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Change {
    /// Only the new one handles the last event.
    NewlyAllowed,
    /// Only the old one handles it.
    NewlyRefused,
    /// Both handle it, and they propose different things.
    AnotherAction,
}

impl Change {
    /// A stable name for programs, such as `newly-allowed`.
    #[must_use]
    pub const fn code(self) -> &'static str {
        match self {
            Self::NewlyAllowed => "newly-allowed",
            Self::NewlyRefused => "newly-refused",
            Self::AnotherAction => "another-action",
        }
    }
}

/// What a policy does with one event. `Display` is a phrase such as `proposes 'ack'`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Response {
    /// It refuses it, or does not know it.
    Refuses,
    /// It handles it, and proposes these actions.
    Handles(Vec<String>),
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refuses => f.write_str("refuses it"),
            Self::Handles(actions) if actions.is_empty() => f.write_str("handles it and proposes nothing"),
            Self::Handles(actions) => write!(f, "proposes {}", proposal(actions)),
        }
    }
}

/// A shortest run that shows one kind of change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The kind.
    pub change: Change,
    /// Both policies handle every event of it but the last. If it is empty, their starts differ.
    pub trace: Trace,
    /// What the old and the new policy do with the last event.
    pub responses: [Response; 2],
}

impl Difference {
    /// Each response as a phrase.
    #[must_use]
    pub fn phrases(&self) -> [String; 2] {
        self.responses.each_ref().map(|response| match response {
            Response::Handles(actions) if self.trace.events.is_empty() => format!("proposes {}", proposal(actions)),
            _ => response.to_string(),
        })
    }
}

pub(super) fn proposal(actions: &[String]) -> String {
    if actions.is_empty() { "nothing".to_owned() } else { first_names(actions.iter().map(|name| quoted(name)), 20) }
}

/// `from` is a state of each chart to compare in place of the starts.
pub(super) fn differences(
    old: &Chart,
    new: &Chart,
    translation: &Translation,
    from: Option<[StateId; 2]>,
    budget: &mut Budget,
) -> Result<Vec<Difference>, Diagnostic> {
    let mut pairs = Pairs::new(old, new, translation, from)?;
    let response = |chart: &Chart, output: usize| Response::Handles(chart.action_names(output));
    let mut found: Vec<Difference> = Vec::new();
    for PairStart { sides, letter, .. } in &pairs.starts {
        let change = match sides {
            [None, _] => Change::NewlyAllowed,
            [_, None] => Change::NewlyRefused,
            [Some(before), Some(after)] if pairs.same_output(before.output, after.output) => continue,
            [Some(_), Some(_)] => Change::AnotherAction,
        };
        if found.iter().all(|known| known.change != change) {
            let responses = [(old, sides[0]), (new, sides[1])]
                .map(|(chart, start)| start.map_or(Response::Refuses, |start| response(chart, start.output)));
            found.push(Difference { change, trace: pairs.alphabet.trace(letter.as_slice()), responses });
        }
    }
    while found.len() < 3
        && let Some(next) = pairs.found.dequeue()
    {
        if pairs.states(next).1.is_none() {
            continue;
        }
        for paired @ PairStep { sides, .. } in pairs.steps(next, budget)? {
            let change = match sides {
                [None, _] => Change::NewlyAllowed,
                [_, None] => Change::NewlyRefused,
                [Some(before), Some(after)] => {
                    pairs.follow(next, paired);
                    if pairs.same_output(before.output, after.output) {
                        continue;
                    }
                    Change::AnotherAction
                }
            };
            if found.iter().all(|known| known.change != change)
                && !(sides[0].is_none() && pairs.old_handles_later(next, paired, budget)?)
            {
                let trace = pairs.alphabet.spell(&pairs.history(next, Some(paired), usize::MAX).1, budget)?;
                let responses = [(old, sides[0]), (new, sides[1])]
                    .map(|(chart, step)| step.map_or(Response::Refuses, |step| response(chart, step.output)));
                found.push(Difference { change, trace, responses });
            }
        }
    }
    found.sort_by_key(|difference| difference.change);
    Ok(found)
}

/// The first of those with the fewest steps.
pub(crate) fn shortest(differences: &[Difference]) -> Option<&Difference> {
    differences.iter().min_by_key(|difference| difference.trace.events.len())
}
