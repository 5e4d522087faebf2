//! Which rules of a gate take over the saved instances of another version. It never guesses.

use std::collections::BTreeMap;

use super::shape::Version;
use crate::compare::migration::{EXPLAINED, Overrides};
use crate::compare::system::cautious::starts_strictest;
use crate::compare::targets::{RuleMapping, Target, rust_token};
use crate::diagnostic::text::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::gate::{ArgumentType, Gate, GateRule, Logic, Relation};
use crate::model::kinds::Model;

/// What a rule of the new gate gets from a snapshot of the old one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inheritance {
    /// The instances of the old rule of this index. Its limit, its window's length, and its keys' lengths and ranges may differ.
    Kept(usize),
    /// Nothing: every instance is at its start.
    Start,
    /// No snapshot of the old gate opens.
    Refuse,
}

/// A mapping of saved instances, rule by rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GateMapping {
    /// For each new rule. It is `None` where the author has yet to decide.
    pub rules: Vec<Option<Inheritance>>,
    /// What the author has to add to `migrate(..)`, each with why.
    pub open: Vec<(String, String)>,
}

impl GateMapping {
    /// Keeps all that can be kept.
    ///
    /// # Errors
    /// If `old` is no gate, or `overrides` does not fit the two.
    pub fn new(old: &Model, new: &Gate, overrides: &Overrides) -> Result<Self, Diagnostic> {
        let Model::Gate(old) = old else {
            return Err(mistake(
                "a gate cannot open the snapshots of a policy that is no gate, for they hold no keys and no times",
                "remove this `migrate(..)`, and start the gate anew or replay the calls that still count",
            ));
        };
        let given = entries(overrides, old, new)?;
        let versions = Version::pair(old, new, &overrides.translation)?;
        let mut this = Self { rules: Vec::new(), open: Vec::new() };
        for rule in old.rules.iter().filter(|rule| new.find_rule(&rule.name).is_none()) {
            if !overrides.dropped_rules.contains(&rule.name) {
                let cause = format!("rule {} is gone, and what it remembered would be lost", quoted(&rule.name));
                this.open.push((format!("drop(rule {})", rust_token(&rule.name)), cause));
            }
        }
        for rule in &new.rules {
            let found = given.get(rule.name.as_str()).map_or_else(|| infer(&versions, rule), |&entry| Ok(entry));
            if let Err(cause) = &found {
                let target = if forgets_nothing_at_its_start(rule) { "start" } else { "refuse" };
                let entry = format!("rule {} => {target}", rust_token(&rule.name));
                this.open.push((entry, format!("rule {} {cause}", quoted(&rule.name))));
            }
            this.rules.push(found.ok());
        }
        Ok(this)
    }

    /// For each new rule, or else the error for a build.
    pub(crate) fn decided(self) -> Result<Vec<Inheritance>, Diagnostic> {
        let count = self.open.len();
        if count == 0 {
            return Ok(self.rules.into_iter().flatten().collect());
        }
        let advice = if self.rules.contains(&None) {
            "add this to its `migrate(..)`; with `refuse` no snapshot of that version opens, so write `start` where \
             the rule may begin with nothing remembered"
        } else {
            "if that is meant, add this to its `migrate(..)`"
        };
        let (entries, causes): (Vec<String>, Vec<String>) = self.open.into_iter().unzip();
        let message =
            format!("cannot migrate: you have to decide about {count} rule{}", if count == 1 { "" } else { "s" });
        let error = mistake(message, format!("{advice}:\n  {}", entries.join(", ")));
        Err(causes.into_iter().take(EXPLAINED).fold(error, Diagnostic::with_note))
    }
}

/// `Err` says why the author has to decide.
fn infer([old, new]: &[Version<'_>; 2], rule: &GateRule) -> Result<Inheritance, String> {
    let Some(number) = old.gate.find_rule(&rule.name) else {
        let cause = "is new, and no snapshot tells what it would have remembered";
        return forgets_nothing_at_its_start(rule).then_some(Inheritance::Start).ok_or_else(|| cause.to_owned());
    };
    let before = &old.gate.rules[number];
    let change = key_change(before, rule)
        .or_else(|| window_change(before, rule).map(str::to_owned))
        .or_else(|| (old.shape(before) != new.shape(rule)).then(|| "reads calls in another way".to_owned()));
    match change {
        None => Ok(Inheritance::Kept(number)),
        Some(_) if remembers_nothing(before) && forgets_nothing_at_its_start(rule) => Ok(Inheritance::Start),
        Some(change) => Err(format!("{change}, so what it remembered does not carry over")),
    }
}

fn key_change(old: &GateRule, new: &GateRule) -> Option<String> {
    if old.key_names() != new.key_names() {
        return Some("has other keys".to_owned());
    }
    // A word is saved as its text, so a key of any type may gain or lose values.
    let is_alike = |before: &ArgumentType, now: &ArgumentType| {
        matches!((before, now), (ArgumentType::Words(_), ArgumentType::Words(_))) || before.joined(now).is_some()
    };
    let (before, now) = old.keys.iter().zip(&new.keys).find(|(before, now)| !is_alike(&before.kind, &now.kind))?;
    Some(format!("has a key {} that was `{}` and is `{}`", quoted(&now.name), before.kind, now.kind))
}

/// Without a window no time was saved, and with one all that had run out was forgotten.
fn window_change(old: &GateRule, new: &GateRule) -> Option<&'static str> {
    match (old.window(), new.window()) {
        (None, Some(_)) => Some("has gained a window"),
        (Some(_), None) => Some("has lost its window"),
        _ => None,
    }
}

fn remembers_nothing(rule: &GateRule) -> bool {
    match &rule.logic {
        Logic::Property { relation, .. } => matches!(relation, Relation::Never | Relation::OnlyIf),
        Logic::Budget { limit, .. } => *limit == 0,
        Logic::Machine { chart, .. } => chart.states.len() == 1,
    }
}

/// Whether its start forbids and owes all that any past could have made it.
fn forgets_nothing_at_its_start(rule: &GateRule) -> bool {
    match &rule.logic {
        Logic::Property { relation, .. } => !matches!(relation, Relation::After | Relation::LeadsTo),
        Logic::Budget { .. } => remembers_nothing(rule),
        Logic::Machine { chart, .. } => starts_strictest(chart),
    }
}

/// The entries for rules by name, if all of `overrides` can apply to a gate.
fn entries<'a>(overrides: &'a Overrides, old: &Gate, new: &Gate) -> Result<BTreeMap<&'a str, Inheritance>, Diagnostic> {
    const ENTRIES: &str = "write `rule NAME => start`, `rule NAME => refuse` or `drop(rule NAME)`";
    if overrides.by_name || !overrides.states.is_empty() || !overrides.translation.params.is_empty() {
        return Err(mistake("a gate has no states or parameters of its own to map", ENTRIES));
    }
    let is_gone = |name: &str| old.find_rule(name).is_some() && new.find_rule(name).is_none();
    if let Some(name) = overrides.dropped_rules.iter().find(|name| !is_gone(name)) {
        let message = format!("there is no rule {} that only the lock file has", quoted(name));
        return Err(mistake(message, "correct the name, or remove this `drop`"));
    }
    let mut entries = BTreeMap::new();
    for (name, mapping) in &overrides.rules {
        if new.find_rule(name).is_none() {
            let meant = nearest(name, new.rules.iter().map(|rule| rule.name.as_str()));
            let help =
                meant.map_or("name a rule of this gate".to_owned(), |it| format!("did you mean {}?", quoted(it)));
            return Err(mistake(format!("this policy has no rule {}", quoted(name)), help));
        }
        let entry = match mapping {
            RuleMapping::All(Target::Refuse) => Inheritance::Refuse,
            RuleMapping::All(Target::After(run)) if run.events.is_empty() => Inheritance::Start,
            RuleMapping::All(_) | RuleMapping::States(_) => {
                return Err(mistake(
                    format!("rule {} is a gate's, whose states are not mapped", quoted(name)),
                    ENTRIES,
                ));
            }
        };
        if entries.insert(name.as_str(), entry).is_some() {
            return Err(mistake(format!("rule {} is mapped twice", quoted(name)), "keep one"));
        }
    }
    Ok(entries)
}

fn mistake(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Kind::Migration, message).with_help(help)
}
