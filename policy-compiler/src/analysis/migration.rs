//! Finds what each state of an old chart is in a new one, and never guesses.

use std::fmt;

use super::pairs::Pairs;
use crate::automata::minimize::classes;
use crate::limits::Budget;
use crate::text::{is_bare, nearest, quoted, trace};
use crate::{Chart, Diagnostic, Kind, StateId};

/// How many doubtful states one error explains.
const EXPLAINED: usize = 5;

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
pub struct Doubt(String);

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// For each state of `old` in order, its counterpart in `new` where there provably is one.
///
/// # Errors
/// If the charts have millions of pairs of states between them.
pub fn infer_mapping(old: &Chart, new: &Chart) -> Result<Vec<Inference>, Diagnostic> {
    // The new side is `None` once it has refused an event of the history.
    let mut pairs = Pairs::new(old, new, (old.start, Some(new.start)));
    let mut partners: Vec<Vec<(Option<StateId>, usize)>> = vec![Vec::new(); old.states.len()];
    let mut next = 0;
    while let Some(&(state, partner)) = pairs.found.nodes.get(next) {
        partners[state.index()].push((partner, next));
        for (event, [before, after]) in pairs.steps([Some(state), partner])? {
            if let Some(before) = before {
                pairs.found.visit(next, event, &(before.target, after.map(|edge| edge.target)));
            }
        }
        next += 1;
    }

    let class = classes(new, &mut Budget::for_comparing())?;
    let history = |pair: usize| {
        let (length, tail) = pairs.found.tail(pair, 32);
        let cut = if length > tail.len() { "..., " } else { "" };
        if length == 0 { "of no event".to_owned() } else { format!("`{cut}{}`", trace(&pairs.spell(&tail))) }
    };
    let infer = |state: StateId| {
        let doubt = |why: String| Inference::Doubtful(Doubt(why));
        let mut handled = Vec::new();
        for &(partner, pair) in &partners[state.index()] {
            match partner {
                Some(partner) => handled.push((partner, pair)),
                None => {
                    return doubt(format!("the history {} reaches it, and the new policy refuses that", history(pair)));
                }
            }
        }
        let Some(&(first, first_pair)) = handled.first() else { return doubt("no history reaches it".to_owned()) };
        if let Some(&(other, pair)) = handled.iter().find(|(other, _)| class[other.index()] != class[first.index()]) {
            let [one, other] = [first, other].map(|state| quoted(new.state_name(state)));
            let (here, there) = (history(first_pair), history(pair));
            return doubt(format!(
                "the history {here} now ends in {one} and the history {there} in {other}, which behave differently"
            ));
        }
        let namesake = handled.iter().find(|&&(it, _)| old.authored && new.state_name(it) == old.state_name(state));
        Inference::Proved(namesake.map_or(first, |&(state, _)| state))
    };
    Ok(old.states().map(infer).collect())
}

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
