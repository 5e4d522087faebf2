//! Finds what each state of an old chart provably is in a new one.

use std::fmt;
use std::sync::Arc;

use super::pairs::Pairs;
use crate::automata::minimize::classes;
use crate::limits::Budget;
use crate::text::{quoted, trace};
use crate::{Chart, Diagnostic, EventId, StateId};

/// How many events of a history a doubt shows, counted from its end.
const SHOWN_EVENTS: usize = 32;

/// What the histories that reach an old state say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inference {
    /// The new chart handles them all, and they end in this state or ones that behave like it.
    Proved(StateId),
    /// No state is right for all of them.
    Doubtful(Doubt),
}

/// Why an old state has no counterpart. `Display` explains it with histories.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt(Cause);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    Refused(History),
    /// Each with the new state that it ends in, quoted.
    Split([(History, String); 2]),
}

/// The end of a run. It is spelled only when shown, as most doubts of a large chart never are.
#[derive(Clone, Debug, PartialEq, Eq)]
struct History {
    names: Arc<[String]>,
    length: usize,
    tail: Vec<EventId>,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Refused(history) => write!(f, "the history {history} reaches it, and the new policy refuses that"),
            Cause::Split([(here, one), (there, other)]) => write!(
                f,
                "the history {here} now ends in {one} and the history {there} in {other}, which behave differently"
            ),
        }
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.tail.iter().map(|event| self.names[event.index()].as_str()).collect();
        let cut = if self.length > names.len() { "..., " } else { "" };
        if self.length == 0 { f.write_str("of no event") } else { write!(f, "`{cut}{}`", trace(&names)) }
    }
}

/// For each state of `old` in order, its counterpart in `new` where there provably is one.
///
/// # Errors
/// If the runs of both charts reach so many pairs of states that the work budget runs out.
pub fn infer_mapping(old: &Chart, new: &Chart) -> Result<Vec<Inference>, Diagnostic> {
    let mut pairs = Pairs::new(old, new);
    // For each old state, the new states that its histories end in, each with its pair's number.
    let mut partners: Vec<Vec<(StateId, usize)>> = vec![Vec::new(); old.states.len()];
    let mut refused: Vec<Option<usize>> = vec![None; old.states.len()];
    let mut next = 0;
    while next < pairs.found.len() {
        match pairs.states(next) {
            (state, Some(partner)) => partners[state.index()].push((partner, next)),
            (state, None) => refused[state.index()] = Some(next),
        }
        for (event, [before, after]) in pairs.steps(next)? {
            if let Some(before) = before {
                pairs.follow(next, event, before, after);
            }
        }
        next += 1;
    }

    let is_split = partners.iter().any(|partners| partners.len() > 1);
    let class = if is_split { classes(new, &mut Budget::for_comparing())? } else { vec![0; new.states.len()] };
    let names: Arc<[String]> = pairs.events.into();
    let history = |pair: usize| {
        let (length, tail) = pairs.found.tail(pair, SHOWN_EVENTS);
        History { names: Arc::clone(&names), length, tail }
    };
    let infer = |state: StateId| {
        if let Some(pair) = refused[state.index()] {
            return Inference::Doubtful(Doubt(Cause::Refused(history(pair))));
        }
        // Some history reaches every state of a chart, and the new one refuses none of these.
        let partners = &partners[state.index()];
        let first = partners[0];
        if let Some(&other) = partners.iter().find(|(other, _)| class[other.index()] != class[first.0.index()]) {
            let ends = [first, other].map(|(end, pair)| (history(pair), quoted(new.state_name(end))));
            return Inference::Doubtful(Doubt(Cause::Split(ends)));
        }
        let namesake = new.find_state(old.state_name(state)).filter(|_| old.authored);
        Inference::Proved(partners.iter().find(|&&(it, _)| Some(it) == namesake).unwrap_or(&first).0)
    };
    Ok(old.states().map(infer).collect())
}
