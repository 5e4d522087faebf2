//! Where each rule of a system is, given a snapshot of another version. It never guesses.

use std::collections::{BTreeMap, BTreeSet};

use super::cautious::strictest;
use super::changes::{RuleChange, changed_rules};
use super::inference::{Finding, RuleInference};
use super::open::{Entry, Open, entries};
use super::sides::Versions;
use crate::compare::migration::{EXPLAINED, Overrides};
use crate::compare::targets::{RuleMapping, Target, Targets, rust_token, way_to};
use crate::compare::translation::Translation;
use crate::diagnostic::text::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind, Trace};
use crate::model::rules::{Rule, RuleSet};
use crate::model::{Alphabet, Chart, StateId};
use crate::settings::Budget;

/// How many rules may run out of work before the others are not tried.
const MOST_GIVEN_UP: usize = 4;

/// Where a new rule's state comes from. Old rules are indexes, and a policy that is no system is rule 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// It is that of this old rule.
    Kept(usize),
    /// It follows from the states of these old rules. `None` refuses the snapshot.
    Derived(Vec<usize>, Vec<(Vec<StateId>, Option<StateId>)>),
    /// The snapshot does not tell.
    Unknown,
}

/// A mapping of saved states, rule by rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SystemMapping {
    /// For each new rule.
    pub(crate) origins: Vec<Provenance>,
    pub(crate) open: Vec<Open>,
    /// The rules whose states were inferred, but for those that are `settled`.
    pub(super) inferred: Vec<Inferred>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Inferred {
    /// The new rule.
    pub(super) rule: usize,
    /// The old rule that the author can map state by state.
    pub(super) anchor: Option<usize>,
    /// The anchor's states that the author has mapped, or has to.
    pub(super) settled: BTreeSet<StateId>,
    /// Its other states, each with every state that the rule gets for it.
    pub(super) targets: Vec<(StateId, StateId)>,
}

impl SystemMapping {
    /// Fails only if `overrides` does not fit the versions.
    pub(crate) fn new(versions: &Versions<'_>, overrides: &Overrides) -> Result<Self, Diagnostic> {
        let is_flat = !versions.was_system;
        let [old, new] = versions.sides()?;
        let changes = changed_rules(old.system, new.system, &overrides.translation);
        let entries = check_entries(overrides, is_flat, new.system, &changes)?;
        check_runs(overrides, new.system)?;
        let mut mapping = Self { origins: Vec::new(), open: Vec::new(), inferred: Vec::new() };
        for (&name, _) in changes.iter().filter(|&(&name, &change)| {
            change == RuleChange::Removed && !is_flat && !overrides.dropped_rules.iter().any(|it| it == name)
        }) {
            mapping.open.push(Open {
                entry: Entry::Rule(format!("drop(rule {})", rust_token(name))),
                causes: vec![format!("rule {} is gone, and what it remembered would be lost", quoted(name))],
            });
        }
        let mut given_up = 0;
        for (number, rule) in new.system.rules.iter().enumerate() {
            let name = rule.name.as_str();
            let anchor = if is_flat { Some(0) } else { old.system.find(&rule.name) };
            let by_state = match (entries.get(name), anchor) {
                (Some(RuleMapping::All(target)), _) => {
                    let start = [(rule.chart.state_name(rule.chart.start).to_owned(), target.clone())];
                    mapping.origins.push(Provenance::Derived(
                        Vec::new(),
                        vec![(Vec::new(), given(&rule.chart, rule, &start)?.get(&rule.chart.start).copied().flatten())],
                    ));
                    continue;
                }
                (Some(RuleMapping::States(states)), Some(_)) if !is_flat => states,
                (Some(RuleMapping::States(_)), _) => {
                    let message = format!("the lock file has no states of a rule {}", quoted(name));
                    return Err(Diagnostic::new(Kind::Migration, message)
                        .with_help("write `rule NAME => after(event, ..)` for all snapshots"));
                }
                (None, Some(kept))
                    if !is_flat && changes.get(name).is_none_or(|&change| change == RuleChange::Moved) =>
                {
                    mapping.origins.push(Provenance::Kept(kept));
                    continue;
                }
                (None, _) => &overrides.states,
            };
            let before = anchor.map(|anchor| &old.system.rules[anchor].chart);
            let given = before.map(|before| given(before, rule, by_state)).transpose()?.unwrap_or_default();
            let inference = RuleInference { old: &old, translation: &overrides.translation, rule, anchor, given };
            let finding = (given_up < MOST_GIVEN_UP).then(|| inference.run(&mut Budget::for_warning()).ok()).flatten();
            given_up += usize::from(finding.is_none());
            mapping.add(versions, &inference, number, finding);
        }
        Ok(mapping)
    }

    /// `rule` is the inference's new rule.
    fn add(&mut self, versions: &Versions<'_>, inference: &RuleInference<'_>, rule: usize, finding: Option<Finding>) {
        let Some(Finding { rules, rows, doubts }) = finding else {
            return self.leave_open(inference.rule, "too many old rules bear on it to tell within the work budget");
        };
        // Where there was no such rule, one cautious state serves better than refusing most snapshots.
        let is_new = inference.anchor.is_none() || !versions.was_system;
        if let Some((state, doubt)) = doubts.first()
            && (state.is_none() || is_new && strictest(inference.rule).is_some())
        {
            return self.leave_open(inference.rule, doubt);
        }
        let doubts: Vec<(StateId, &String)> =
            doubts.iter().filter_map(|(state, doubt)| Some(((*state)?, doubt))).collect();
        let settled: BTreeSet<StateId> = inference.given.keys().copied().chain(doubts.iter().map(|it| it.0)).collect();
        let mut targets = BTreeSet::new();
        if let Some(anchor) = inference.anchor {
            let place = rules.partition_point(|&other| other < anchor);
            targets.extend(rows.iter().filter_map(|(tuple, target)| Some((tuple[place], (*target)?))));
            targets.retain(|(state, _)| !settled.contains(state));
            self.open.extend((!doubts.is_empty()).then(|| Open::about_states(versions, anchor, &doubts)));
        }
        self.inferred.push(Inferred { rule, anchor: inference.anchor, settled, targets: Vec::from_iter(targets) });
        self.origins.push(if doubts.is_empty() { Provenance::Derived(rules, rows) } else { Provenance::Unknown });
    }

    /// The entry forgets nothing: it puts the rule where it forbids the most, or else refuses.
    fn leave_open(&mut self, rule: &Rule, doubt: &str) {
        let target = strictest(rule).and_then(|state| way_to(&rule.chart, state).ok());
        self.open.push(Open {
            entry: Entry::Rule(format!("rule {} => {}", rust_token(&rule.name), target.as_deref().unwrap_or("refuse"))),
            causes: vec![format!("rule {}: {doubt}", quoted(&rule.name))],
        });
        self.origins.push(Provenance::Unknown);
    }

    /// The error for a build, if anything is open.
    pub(crate) fn undecided(&self, versions: &Versions<'_>) -> Option<Diagnostic> {
        let count = self.open.len();
        let message =
            format!("cannot migrate: you have to decide about {count} rule{}", if count == 1 { "" } else { "s" });
        let advice = if self.origins.contains(&Provenance::Unknown) {
            "add this to its `migrate(..)`, which assumes the worst of each snapshot; where you know better, write \
             `after(event, ..)` for where those events lead"
        } else {
            "if that is meant, add this to its `migrate(..)`"
        };
        (count > 0).then(|| with_entries(Diagnostic::new(Kind::Migration, message), versions, &self.open, advice))
    }
}

/// Adds the first causes, and the entries to paste.
pub(crate) fn with_entries(diagnostic: Diagnostic, versions: &Versions<'_>, open: &[Open], advice: &str) -> Diagnostic {
    let (entries, causes): (Vec<String>, Vec<Vec<String>>) = entries(versions, open).into_iter().unzip();
    let explained = causes.into_iter().flatten().take(EXPLAINED).fold(diagnostic, Diagnostic::with_note);
    explained.with_help(format!("{advice}:\n  {}", entries.join(", ")))
}

/// The entries for rules by name, if all of `overrides` can apply to a system.
fn check_entries<'a>(
    overrides: &'a Overrides,
    is_flat: bool,
    new: &RuleSet,
    changes: &BTreeMap<&str, RuleChange>,
) -> Result<BTreeMap<&'a str, &'a RuleMapping>, Diagnostic> {
    let error = |message: String, help: &str| Err(Diagnostic::new(Kind::Migration, message).with_help(help));
    if overrides.by_name || overrides.states.iter().any(|(_, target)| !is_flat || matches!(target, Target::State(_))) {
        return error(
            "a system has no states of its own to map".to_owned(),
            "map them rule by rule: `rule NAME => state`, or `rule NAME(old => new)`",
        );
    }
    if let Some(name) =
        overrides.dropped_rules.iter().find(|name| is_flat || changes.get(name.as_str()) != Some(&RuleChange::Removed))
    {
        return error(
            format!("there is no rule {} that only the lock file has", quoted(name)),
            "correct the name, or remove this `drop`",
        );
    }
    let mut entries = BTreeMap::new();
    for (name, mapping) in &overrides.rules {
        if new.find(name).is_none() {
            let meant = nearest(name, new.rules.iter().map(|rule| rule.name.as_str()));
            let help = meant
                .map_or("name a rule of this system".to_owned(), |meant| format!("did you mean {}?", quoted(meant)));
            return error(format!("this policy has no rule {}", quoted(name)), &help);
        } else if entries.insert(name.as_str(), mapping).is_some() {
            return error(format!("rule {} is mapped twice", quoted(name)), "keep one");
        }
    }
    Ok(entries)
}

/// A slip in an `after(..)` must not pass for an event that some rule does not receive.
fn check_runs<'a>(overrides: &'a Overrides, new: &Alphabet) -> Result<(), Diagnostic> {
    let mut targets = Vec::new();
    let of_states = |(_, target): &'a (String, Target)| target;
    for (_, mapping) in &overrides.rules {
        match mapping {
            RuleMapping::All(target) => targets.push(target),
            RuleMapping::States(states) => targets.extend(states.iter().map(of_states)),
        }
    }
    targets.extend(overrides.states.iter().map(of_states));
    for target in targets {
        let Target::After(run) = target else { continue };
        let unknown =
            run.answers.iter().find_map(|answers| answers.iter().find(|(guard, _)| !new.guards.contains(guard)));
        let guard = unknown.map(|(guard, _)| guard);
        if let Some(name) = run.events.iter().find(|event| new.find_event(event).is_none()).or(guard) {
            let message = format!("this policy does not know the {} in an `after(..)`", quoted(name));
            return Err(Diagnostic::new(Kind::Migration, message).with_help("correct the name"));
        }
    }
    Ok(())
}

/// Where entries send the states of `before`. An `after(..)` may list events that the rule does not receive.
fn given(
    before: &Chart,
    rule: &Rule,
    entries: &[(String, Target)],
) -> Result<BTreeMap<StateId, Option<StateId>>, Diagnostic> {
    let own = |(name, target): &(String, Target)| {
        let Target::After(run) = target else { return (name.clone(), target.clone()) };
        let mut events = Vec::new();
        let mut answers = Vec::new();
        for (event, given) in run.events.iter().zip(&run.answers) {
            if rule.chart.find_event(event).is_some() {
                events.push(event.clone());
                answers.push(given.iter().filter(|(guard, _)| rule.chart.guards.contains(guard)).cloned().collect());
            }
        }
        (name.clone(), Target::After(Trace { events, answers, ..Trace::default() }))
    };
    let entries: Vec<(String, Target)> = entries.iter().map(own).collect();
    let placed = |error: Diagnostic| error.with_note(format!("this is about the rule {}", quoted(&rule.name)));
    let untranslated = Translation::default();
    let mut targets = Targets::new(before, &rule.chart, &entries, &untranslated).map_err(placed)?;
    let mut given = BTreeMap::new();
    for state in before.states() {
        if targets.covers(state) {
            given.insert(state, targets.target(state).map_err(placed)?);
        }
    }
    Ok(given)
}
