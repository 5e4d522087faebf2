//! Completes the inferred mapping of states with what the author says, and never guesses.

use super::inference::{Doubt, Inference, infer_mapping};
use crate::text::{is_bare, nearest, quoted};
use crate::{Chart, Diagnostic, Kind, StateId};

/// How many doubtful states one error explains.
const EXPLAINED: usize = 5;

/// What an author says about old states. It is taken on trust.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overrides {
    /// An old state's name, and the new state's, or `None` to refuse its snapshots.
    pub states: Vec<(String, Option<String>)>,
    /// Whether states that are neither listed nor proved go to their namesakes.
    pub by_name: bool,
}

/// For each state of `old` in order, its state in `new`, or `None` if `overrides` refuses it.
///
/// # Errors
/// If a state is neither proved nor overridden, or `overrides` does not fit the charts.
pub fn migration(old: &Chart, new: &Chart, overrides: &Overrides) -> Result<Vec<Option<StateId>>, Diagnostic> {
    if overrides.by_name && !(old.authored && new.authored) {
        return Err(Diagnostic::new(
            Kind::Migration,
            "`by_name` needs two charts whose states were named by their author",
        )
        .with_help("a generated name such as s3 means something else in each version; map such states one by one"));
    }
    let mut given = vec![None; old.states.len()];
    for (from, to) in &overrides.states {
        let to = to.as_deref().map(|name| find(new, "this policy", name)).transpose()?;
        if given[find(old, "the lock file", from)?.index()].replace(to).is_some() {
            return Err(Diagnostic::new(Kind::Migration, format!("state {} is mapped twice", quoted(from)))
                .with_help("keep one"));
        }
    }
    let (mut mapping, mut doubts) = (Vec::new(), Vec::new());
    for (state, inference) in old.states().zip(infer_mapping(old, new)?) {
        let name = old.state_name(state);
        match (given[state.index()], inference, new.find_state(name).filter(|_| overrides.by_name)) {
            (Some(target), _, _) => mapping.push(target),
            (None, Inference::Proved(target), _) | (None, _, Some(target)) => mapping.push(Some(target)),
            (None, Inference::Doubtful(doubt), None) => doubts.push((name, doubt)),
        }
    }
    if doubts.is_empty() { Ok(mapping) } else { Err(undecided(&doubts)) }
}

fn find(chart: &Chart, owner: &str, name: &str) -> Result<StateId, Diagnostic> {
    chart.find_state(name).ok_or_else(|| {
        let help = match nearest(name, chart.states().map(|state| chart.state_name(state))).filter(|_| chart.authored) {
            Some(meant) => format!("did you mean {}?", quoted(meant)),
            None => "write `old => new` with the names that `policy show` prints, not the enum's variants".to_owned(),
        };
        Diagnostic::new(Kind::Migration, format!("{owner} has no state {}", quoted(name))).with_help(help)
    })
}

fn undecided(doubts: &[(&str, Doubt)]) -> Diagnostic {
    let count =
        if doubts.len() == 1 { "1 saved state has".to_owned() } else { format!("{} saved states have", doubts.len()) };
    let mut error =
        Diagnostic::new(Kind::Migration, format!("cannot migrate: {count} no certain counterpart in this policy"));
    for (name, doubt) in doubts.iter().take(EXPLAINED) {
        error = error.with_note(format!("state {}: {doubt}", quoted(name)));
    }
    // The list is pasted into Rust, where a name that is no identifier is a Rust string.
    let token = |name: &str| if is_bare(name) && name != "_" { name.to_owned() } else { format!("{name:?}") };
    let list: Vec<String> = doubts.iter().map(|(name, _)| format!("{} => refuse", token(name))).collect();
    error.with_help(format!(
        "add this to its `migrate(..)`, and replace `refuse` with a new state where you know the right one:\n  {}",
        list.join(", ")
    ))
}
