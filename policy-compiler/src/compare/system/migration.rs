//! Where each rule of a system is, given a snapshot of another version. It never guesses.

use super::changes::{RuleChange, changed_rules};
use super::inference::{Finding, Inquiry};
use super::sides::{Side, as_system};
use crate::chart::system::{Member, System};
use crate::chart::{Chart, StateId};
use crate::compare::migration::{EXPLAINED, Overrides, refusals};
use crate::compare::targets::{RuleMapping, Target, Targets, rust_token};
use crate::diagnostic::text::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind, Trace};
use crate::gather::{Gather, List};
use crate::search::sorted::Map;
use crate::settings::Budget;

/// How many rules may run out of work before the others are not tried.
const MOST_GIVEN_UP: usize = 4;

/// Where a new rule's state comes from. Old members are indexes, and another kind of policy is member 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is that of this old member.
    Kept(usize),
    /// It follows from the states of these old members. `None` refuses the snapshot.
    Derived(Vec<usize>, Vec<(Vec<StateId>, Option<StateId>)>),
    /// The snapshot does not tell.
    Unknown,
}

/// A mapping of saved states, rule by rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemMapping {
    /// For each new member.
    pub origins: Vec<Origin>,
    /// What the author has yet to decide, each with why. The first of the pair is an entry for `migrate(..)`.
    pub open: Vec<(String, Vec<String>)>,
    /// The new members that were inferred, each with the states of its old namesake that the author mapped.
    pub(crate) inferred: Map<usize, Vec<StateId>>,
}

impl SystemMapping {
    /// `new` must be a system's chart.
    ///
    /// # Errors
    /// If `overrides` does not fit the charts.
    pub fn new(old: &Chart, new: &Chart, overrides: &Overrides) -> Result<Self, Diagnostic> {
        let (is_flat, whole) = (old.system.is_none(), as_system(old));
        let [old, new] = Side::both(&whole, new, &overrides.translation)?;
        let changes = changed_rules(old.system, new.system, &overrides.translation);
        let entries = check_entries(overrides, is_flat, new.system, &changes)?;
        check_runs(overrides, new.chart)?;
        let mut mapping = Self { origins: Vec::new(), open: Vec::new(), inferred: Map::new() };
        for &(name, _) in changes.iter().filter(|&&(name, change)| {
            change == RuleChange::Removed && !is_flat && !overrides.dropped_rules.iter().any(|it| it == name)
        }) {
            mapping.open.push((
                format!("drop(rule {})", rust_token(name)),
                vec![format!("rule {} is gone, and what it remembered would be lost", quoted(name))],
            ));
        }
        let mut given_up = 0;
        for (number, rule) in new.system.members.iter().enumerate() {
            let (name, anchor) = (rule.name.as_str(), if is_flat { Some(0) } else { old.system.find(&rule.name) });
            let by_state = match (entries.get(name), anchor) {
                (Some(RuleMapping::All(target)), _) => {
                    let start = [(rule.chart.state_name(rule.chart.start).to_owned(), target.clone())];
                    mapping.origins.push(Origin::Derived(
                        Vec::new(),
                        vec![(Vec::new(), given(&rule.chart, rule, &start)?.get(&rule.chart.start).copied().flatten())],
                    ));
                    continue;
                }
                (Some(RuleMapping::States(states)), Some(_)) if !is_flat => states,
                (Some(RuleMapping::States(_)), _) => {
                    let message = format!("the lock file has no states of a rule {}", quoted(name));
                    return Err(Diagnostic::new(Kind::Migration, message)
                        .with_help("write `rule NAME => state` for all snapshots"));
                }
                (None, Some(kept))
                    if !is_flat && changes.get(name).is_none_or(|&change| change == RuleChange::Moved) =>
                {
                    mapping.origins.push(Origin::Kept(kept));
                    continue;
                }
                (None, _) => &overrides.states,
            };
            let before = anchor.map(|anchor| &old.system.members[anchor].chart);
            let given = before.map(|before| given(before, rule, by_state)).transpose()?.unwrap_or_default();
            mapping.inferred.insert(number, given.keys().copied().gather());
            let inquiry = Inquiry { old: &old, translation: &overrides.translation, rule, anchor, given };
            let finding = (given_up < MOST_GIVEN_UP).then(|| inquiry.run(&mut Budget::for_warning()).ok()).flatten();
            given_up += usize::from(finding.is_none());
            mapping.add(rule, before.filter(|_| !is_flat), finding);
        }
        Ok(mapping)
    }

    /// `before` is the rule's old chart.
    fn add(&mut self, rule: &Member, before: Option<&Chart>, finding: Option<Finding>) {
        let (name, token) = (quoted(&rule.name), rust_token(&rule.name));
        let doubts = match finding {
            Some(Finding { members, rows, doubts }) if doubts.is_empty() => {
                return self.origins.push(Origin::Derived(members, rows));
            }
            Some(finding) => finding.doubts,
            None => vec![(None, "too many old rules bear on it to tell within the work budget".to_owned())],
        };
        let states: Option<Vec<StateId>> = doubts.iter().map(|&(state, _)| state).gather();
        let (entry, causes) = match before.zip(states) {
            Some((before, states)) => {
                let cause = |(&state, (_, doubt)): (&StateId, &(_, String))| {
                    format!("rule {name}, state {}: {doubt}", quoted(before.state_name(state)))
                };
                (
                    format!("rule {token}({})", refusals(before, &states).join(", ")),
                    states.iter().zip(&doubts).take(EXPLAINED).map(cause).gather(),
                )
            }
            None => (format!("rule {token} => start"), vec![format!("rule {name}: {}", doubts[0].1)]),
        };
        self.origins.push(Origin::Unknown);
        self.open.push((entry, causes));
    }

    /// The error for a build, if anything is open.
    pub(crate) fn undecided(&self) -> Option<Diagnostic> {
        let count = self.open.len();
        let message =
            format!("cannot migrate: you have to decide about {count} rule{}", if count == 1 { "" } else { "s" });
        let entries: Vec<&str> = self.open.iter().map(|(entry, _)| entry.as_str()).gather();
        let causes = self.open.iter().flat_map(|(_, causes)| causes).take(EXPLAINED);
        let advice = if self.origins.contains(&Origin::Unknown) {
            "add this to its `migrate(..)`; in place of `start` or `refuse` may stand a state, or `after(event, ..)` for where those lead. \
             A rule at its start has forgotten all that it would have forbidden"
        } else {
            "if that is meant, add this to its `migrate(..)`"
        };
        let error = causes.fold(Diagnostic::new(Kind::Migration, message), Diagnostic::with_note);
        (count > 0).then(|| error.with_help(format!("{advice}:\n  {}", entries.join(", "))))
    }
}

/// The entries for rules by name, if all of `overrides` can apply to a system.
fn check_entries<'a>(
    overrides: &'a Overrides,
    is_flat: bool,
    new: &System,
    changes: &Map<&str, RuleChange>,
) -> Result<Map<&'a str, &'a RuleMapping>, Diagnostic> {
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
    let mut entries = Map::new();
    for (name, mapping) in &overrides.rules {
        if new.find(name).is_none() {
            let meant = nearest(name, new.members.iter().map(|member| member.name.as_str()));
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
fn check_runs<'a>(overrides: &'a Overrides, new: &Chart) -> Result<(), Diagnostic> {
    let mut targets = Vec::new();
    let of_states = |(_, target): &'a (String, Target)| target;
    for (_, mapping) in &overrides.rules {
        match mapping {
            RuleMapping::All(target) => targets.push(target),
            RuleMapping::States(states) => targets.add_all(states.iter().map(of_states)),
        }
    }
    targets.add_all(overrides.states.iter().map(of_states));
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
    rule: &Member,
    entries: &[(String, Target)],
) -> Result<Map<StateId, Option<StateId>>, Diagnostic> {
    let own = |(name, target): &(String, Target)| {
        let Target::After(run) = target else { return (name.clone(), target.clone()) };
        let (mut events, mut answers) = (Vec::new(), Vec::new());
        for (event, given) in run.events.iter().zip(&run.answers) {
            if rule.chart.find_event(event).is_some() {
                events.push(event.clone());
                answers.push(given.iter().filter(|(guard, _)| rule.chart.guards.contains(guard)).cloned().gather());
            }
        }
        (name.clone(), Target::After(Trace { events, answers }))
    };
    let entries: Vec<(String, Target)> = entries.iter().map(own).gather();
    let placed = |error: Diagnostic| error.with_note(format!("this is about the rule {}", quoted(&rule.name)));
    let mut targets = Targets::new(before, &rule.chart, &entries).map_err(placed)?;
    let mut given = Map::new();
    for state in before.states() {
        if targets.covers(state) {
            given.insert(state, targets.target(state).map_err(placed)?);
        }
    }
    Ok(given)
}
