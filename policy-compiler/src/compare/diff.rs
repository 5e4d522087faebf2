//! Compares what two charts do, whatever their states are called.

use std::fmt;

use super::pairs::{Joint, Pairs};
use super::translation::Translation;
use crate::chart::{Chart, StateId};
use crate::diagnostic::text::{first_names, quoted};
use crate::diagnostic::{Answers, Diagnostic, Trace};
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
    /// It handles it, and proposes this action if any.
    Handles(Option<String>),
}

impl Response {
    /// `actions` is `None` for a refusal.
    pub(super) fn of(actions: Option<&[String]>) -> Self {
        actions.map_or(Self::Refuses, |actions| Self::Handles(actions.first().cloned()))
    }
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refuses => f.write_str("refuses it"),
            Self::Handles(None) => f.write_str("handles it and proposes nothing"),
            Self::Handles(Some(action)) => write!(f, "proposes {}", quoted(action)),
        }
    }
}

/// A shortest run that shows one kind of change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The kind.
    pub change: Change,
    /// Both policies handle every event of it but the last.
    pub trace: Vec<String>,
    /// What the old policy does with the last event.
    pub old: Response,
    /// What the new policy does with it.
    pub new: Response,
    /// For each event of `trace`, what the guards answer.
    pub answers: Vec<Answers>,
    /// All that the old and the new policy propose at the end, of which a [`Response`] has the first.
    /// With an empty trace, these are the actions of the start.
    pub actions: [Vec<String>; 2],
}

impl Difference {
    /// The trace with its answers.
    #[doc(hidden)]
    #[must_use]
    pub fn run(&self) -> Trace {
        Trace { events: self.trace.clone(), answers: self.answers.clone() }
    }

    /// What the old and the new policy do, each as a phrase.
    #[doc(hidden)]
    #[must_use]
    pub fn phrases(&self) -> [String; 2] {
        [(&self.old, &self.actions[0]), (&self.new, &self.actions[1])].map(|(response, actions)| {
            if actions.len() > 1 || self.trace.is_empty() {
                format!("proposes {}", proposal(actions))
            } else {
                response.to_string()
            }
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
    let mut pairs = Pairs::new(old, new, translation, from.unwrap_or([old.start, new.start]))?;
    let difference = |change: Change, Trace { events, answers }: Trace, outputs: [Option<usize>; 2]| {
        let [before, after] =
            [(old, outputs[0]), (new, outputs[1])].map(|(chart, output)| output.map(|it| chart.action_names(it)));
        let old = Response::of(before.as_deref());
        let new = Response::of(after.as_deref());
        Difference { change, trace: events, old, new, answers, actions: [before, after].map(Option::unwrap_or_default) }
    };
    let mut found: Vec<Difference> = Vec::new();
    if from.is_none() && !pairs.same_output(old.start_output, new.start_output) {
        found.push(difference(
            Change::AnotherAction,
            Trace::default(),
            [Some(old.start_output), Some(new.start_output)],
        ));
    }
    let mut next = 0;
    while next < pairs.found.len() && found.len() < 3 {
        for joint @ Joint { sides, .. } in pairs.steps(next, budget)? {
            let change = match sides {
                [None, _] => Change::NewlyAllowed,
                [_, None] => Change::NewlyRefused,
                [Some(before), Some(after)] => {
                    pairs.follow(next, joint);
                    if pairs.same_output(before.output, after.output) {
                        continue;
                    }
                    Change::AnotherAction
                }
            };
            if found.iter().all(|known| known.change != change)
                && !(sides[0].is_none() && pairs.old_handles_later(next, joint, budget)?)
            {
                let trace = pairs.names().spell(&pairs.history(next, Some(joint), usize::MAX).1, budget)?;
                found.push(difference(change, trace, sides.map(|step| Some(step?.output))));
            }
        }
        next += 1;
    }
    found.sort_by_key(|difference| difference.change);
    Ok(found)
}

/// The first of those with the fewest steps.
pub(crate) fn shortest(differences: &[Difference]) -> Option<&Difference> {
    differences.iter().min_by_key(|difference| difference.trace.len())
}
