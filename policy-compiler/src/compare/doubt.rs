//! What stands against mapping an old state, in words.

use std::fmt;
use std::sync::Arc;

use super::pairs::{PairStep, Pairs};
use crate::diagnostic::Trace;
use crate::model::Alphabet;
use crate::model::trace::Letter;

/// How many events of a history a doubt shows, counted from its end.
const SHOWN_EVENTS: usize = 32;

/// Why an old state has no counterpart, or only a qualified one. `Display` explains it with histories.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt(pub(super) Cause);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Refused(History),
    /// The new state waits for the outcome of a call.
    Calling(History),
    /// Each with the new state that it ends in, quoted.
    Split([(History, String); 2]),
    /// As `Split`, but the states behave alike.
    Alike([(History, String); 2]),
    /// What the last step proposed, and what it proposes now.
    OtherAction(History, [String; 2]),
    /// The other old state and the new one, quoted, and a run that told the two old ones apart.
    Merged {
        other: String,
        target: String,
        run: Option<Trace>,
    },
    /// The namesake and the new state, quoted.
    MissedNamesake([String; 2]),
}

/// The end of a run. It is spelled only when shown, as most doubts of a large chart never are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct History {
    alphabet: Arc<Alphabet>,
    length: usize,
    tail: Vec<Letter>,
}

impl History {
    /// The one that leads to `pair` and goes on with `then`.
    pub(super) fn new(pairs: &Pairs<'_>, pair: usize, then: Option<PairStep>) -> Self {
        let (length, tail) = pairs.history(pair, then, SHOWN_EVENTS);
        Self { alphabet: Arc::clone(&pairs.alphabet), length, tail }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Refused(history) => write!(f, "the history {history} reaches it, and the new policy refuses that"),
            Cause::Calling(history) => {
                write!(
                    f,
                    "the history {history} now ends in the middle of a call, and a snapshot does not say its outcome"
                )
            }
            Cause::Split([(here, one), (there, other)]) => write!(
                f,
                "the history {here} now ends in {one} and the history {there} in {other}, which behave differently"
            ),
            Cause::Alike([(here, one), (there, other)]) => write!(
                f,
                "the history {here} now ends in {one} and the history {there} in {other}, and a snapshot does not say which it had"
            ),
            Cause::Merged { other, target, run } => {
                let run = run.as_ref().map_or(String::new(), |run| format!(" on `{run}`"));
                write!(
                    f,
                    "it differed from {other}{run}, and its histories now end in {target}, where that difference is gone"
                )
            }
            Cause::MissedNamesake([namesake, target]) => {
                write!(f, "its histories now end in {target}, although the new policy has a state {namesake}")
            }
            Cause::OtherAction(History { length: 0, .. }, [before, now]) => {
                write!(f, "the start proposed {before} and now proposes {now}, so an action may be missed or repeated")
            }
            Cause::OtherAction(history, [before, now]) => write!(
                f,
                "on the way there, the last step of {history} proposed {before} and now proposes {now}, so an action may be missed or repeated"
            ),
        }
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tail = self.alphabet.trace(&self.tail);
        let cut = if self.length > self.tail.len() { "..., " } else { "" };
        if self.length == 0 { f.write_str("of no event") } else { write!(f, "`{cut}{tail}`") }
    }
}
