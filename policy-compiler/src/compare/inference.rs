//! Finds what each state of an old chart provably is in a new one.

use super::doubt::{Cause, Doubt, History};
use super::pairs::Pairs;
use super::past::other_pasts;
use super::translation::Translation;
use crate::automata::minimize::classes;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::text::quoted;
use crate::model::{Chart, StateId};
use crate::settings::Budget;

/// What the histories that reach an old state say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inference {
    /// The new chart handles them all, and they end in this state or ones that behave like it.
    Proved(StateId),
    /// The same, but an author should know this: the histories proposed other actions than they
    /// do now, or they end in several states that an author has told apart by name.
    Qualified(StateId, Doubt),
    /// No state is right for all of them.
    Doubtful(Doubt),
}

/// For each state of `old` in order, its counterpart in `new` where there provably is one.
///
/// # Errors
/// If `translation` does not fit the charts, or their runs reach so many pairs of states that the work budget runs out.
pub fn infer_mapping(old: &Chart, new: &Chart, translation: &Translation) -> Result<Vec<Inference>, Diagnostic> {
    let mut pairs = Pairs::new(old, new, translation, None)?;
    let mut budget = Budget::for_comparing();
    // For each old state, the new states that its histories end in, each with its pair's number.
    let mut partners: Vec<Vec<(StateId, usize)>> = vec![Vec::new(); old.states.len()];
    let mut refused: Vec<Option<usize>> = vec![None; old.states.len()];
    let mut changes_actions = pairs.starts.iter().any(|start| match start.sides {
        [Some(before), Some(after)] => !pairs.same_output(before.output, after.output),
        _ => false,
    });
    while let Some(next) = pairs.found.dequeue() {
        match pairs.states(next) {
            (state, Some(partner)) => partners[state.index()].push((partner, next)),
            (state, None) => refused[state.index()] = Some(next),
        }
        for paired in pairs.steps(next, &mut budget)? {
            pairs.follow(next, paired);
            if let [Some(before), Some(after)] = paired.sides {
                changes_actions |= !pairs.same_output(before.output, after.output);
            }
        }
    }

    let pasts = if changes_actions { other_pasts(&mut pairs)? } else { vec![None; old.states.len()] };

    let is_split = partners.iter().any(|partners| partners.len() > 1);
    let class = if is_split { classes(new, &mut Budget::for_comparing())? } else { vec![0; new.states.len()] };
    let history = |pair: usize| History::new(&pairs, pair, None);
    let infer = |state: StateId| {
        if let Some(pair) = refused[state.index()] {
            return Inference::Doubtful(Doubt(Cause::Refused(history(pair))));
        }
        // Some history reaches every state of a chart, and the new one refuses none of these.
        let partners = &partners[state.index()];
        let first = partners[0];
        if let Some(&(_, pair)) = partners.iter().find(|&&(it, _)| new.is_calling(it) && !old.is_calling(state)) {
            return Inference::Doubtful(Doubt(Cause::Calling(history(pair))));
        }
        let ends =
            |other: (StateId, usize)| [first, other].map(|(end, pair)| (history(pair), quoted(new.state_name(end))));
        if let Some(&other) = partners.iter().find(|(other, _)| class[other.index()] != class[first.0.index()]) {
            return Inference::Doubtful(Doubt(Cause::Split(ends(other))));
        }
        let is_namesake =
            |&&(it, _): &&(StateId, usize)| old.has_authored_states() && new.active(it) == old.active(state);
        let target = if partners.len() > 1 { partners.iter().find(is_namesake).unwrap_or(&first).0 } else { first.0 };
        // Combinations that differ only in variables or history were not told apart by name.
        let is_named_apart =
            |&&(it, _): &&(StateId, usize)| new.has_authored_states() && new.active(it) != new.active(first.0);
        if let Some(doubt) = &pasts[state.index()] {
            Inference::Qualified(target, doubt.clone())
        } else if let Some(&other) = partners[1..].iter().find(is_named_apart) {
            Inference::Qualified(target, Doubt(Cause::Alike(ends(other))))
        } else {
            Inference::Proved(target)
        }
    };
    Ok(old.states().map(infer).collect())
}
