//! Completes the inferred mapping of states with what the author says, and never guesses.

use std::collections::BTreeSet;

use super::doubt::Doubt;
use super::inference::{Inference, infer_mapping};
use super::targets::{RuleMapping, Target, Targets, rust_token};
use super::translation::{Translation, new_params};
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::{Chart, StateId};

/// How many doubtful states one message explains.
pub(super) const EXPLAINED: usize = 5;

/// What an author says about old states. It is taken on trust.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// Old states by name.
    pub states: Vec<(String, Target)>,
    /// Whether states that are neither listed nor proved go to their namesakes.
    pub by_name: bool,
    /// The names that have changed.
    pub translation: Translation,
    /// Rules of a new system by name.
    pub rules: Vec<(String, RuleMapping)>,
    /// Rules that only the old system has.
    pub dropped_rules: Vec<String>,
}

pub(crate) struct Mapping {
    /// For each old state in order, its new state, or `None` if it is refused.
    pub(crate) states: Vec<Option<StateId>>,
    /// The old states that were inferred, each with its new one.
    pub(crate) inferred: Vec<(StateId, StateId)>,
    /// The old states whose inference is qualified.
    pub(crate) qualified: Vec<(StateId, Doubt)>,
}

impl Mapping {
    fn add_inferred(&mut self, state: StateId, target: StateId) {
        self.states.push(Some(target));
        self.inferred.push((state, target));
    }
}

pub(crate) fn map_states(old: &Chart, new: &Chart, overrides: &Overrides) -> Result<Mapping, Diagnostic> {
    if !overrides.rules.is_empty() || !overrides.dropped_rules.is_empty() {
        return Err(Diagnostic::new(Kind::Migration, "only a system is migrated rule by rule")
            .with_help("map states: `old => new`"));
    }
    if overrides.by_name && !(old.has_authored_states() && new.has_authored_states()) {
        return Err(Diagnostic::new(
            Kind::Migration,
            "`by_name` needs two charts whose states were named by their author",
        )
        .with_help("a generated name such as s3 means something else in each version; map such states one by one"));
    }
    let given = &overrides.translation.params;
    overrides.translation.check_params(old, new)?;
    if let Some(param) = new_params(old, new).into_iter().find(|it| given.iter().all(|(name, _)| *name != it.name)) {
        let message =
            format!("cannot migrate: the old snapshots have no value for the parameter {}", quoted(&param.name));
        let help = format!(
            "say which it is in `migrate(..)`, as in `param {} = {}`",
            param.name,
            param.spell(param.bounds().0)
        );
        return Err(Diagnostic::new(Kind::Migration, message).with_help(help));
    }
    let mut targets = Targets::new(old, new, &overrides.states, &overrides.translation)?;
    let mut mapping = Mapping { states: Vec::new(), inferred: Vec::new(), qualified: Vec::new() };
    let mut doubts = Vec::new();
    for (state, inference) in old.states().zip(infer_mapping(old, new, &overrides.translation)?) {
        match inference {
            _ if targets.covers(state) => mapping.states.push(targets.target(state)?),
            Inference::Proved(target) => mapping.add_inferred(state, target),
            Inference::Qualified(target, doubt) => {
                mapping.add_inferred(state, target);
                mapping.qualified.push((state, doubt));
            }
            Inference::Doubtful(_) if overrides.by_name && targets.namesake(state)?.is_some() => {
                mapping.states.push(targets.namesake(state)?);
            }
            Inference::Doubtful(doubt) => doubts.push((state, doubt)),
        }
    }
    if doubts.is_empty() { Ok(mapping) } else { Err(undecided(old, &doubts)) }
}

fn undecided(old: &Chart, doubts: &[(StateId, Doubt)]) -> Diagnostic {
    let message = format!("cannot migrate: {} no certain counterpart in this policy", saved_states_have(doubts));
    let advice = "add this to its `migrate(..)`; where you know the right state, replace `refuse` with \
                  `after(event, ..)` for where those events lead";
    explained(Diagnostic::new(Kind::Migration, message), old, doubts, advice)
}

pub(crate) fn saved_states_have(doubts: &[(StateId, Doubt)]) -> String {
    if doubts.len() == 1 { "1 saved state has".to_owned() } else { format!("{} saved states have", doubts.len()) }
}

pub(crate) fn explained(
    mut diagnostic: Diagnostic,
    old: &Chart,
    doubts: &[(StateId, Doubt)],
    advice: &str,
) -> Diagnostic {
    for (state, doubt) in doubts.iter().take(EXPLAINED) {
        diagnostic = diagnostic.with_note(format!("state {}: {doubt}", quoted(old.state_name(*state))));
    }
    let states: Vec<StateId> = doubts.iter().map(|&(state, _)| state).collect();
    diagnostic.with_help(format!("{advice}:\n  {}", refusals(old, &states).join(", ")))
}

/// The entries of a `migrate(..)` that refuse these states and no other. A written state stands for all of
/// its combinations where it can.
#[must_use]
pub fn refusals(old: &Chart, states: &[StateId]) -> Vec<String> {
    let listed = BTreeSet::from_iter(states.to_vec());
    let mut shared = Vec::new();
    for state in old.states().filter(|state| !listed.contains(state)) {
        shared.append(&mut old.active(state));
    }
    let shared = BTreeSet::from_iter(shared);
    let mut seen = BTreeSet::new();
    let name = |&state: &StateId| {
        old.active(state).into_iter().find(|name| !shared.contains(name)).unwrap_or(old.state_name(state))
    };
    states
        .iter()
        .map(name)
        .filter(|&name| seen.insert(name))
        .map(|name| format!("{} => refuse", rust_token(name)))
        .collect()
}
