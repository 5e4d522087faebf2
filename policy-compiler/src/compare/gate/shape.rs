//! What the saved instances of a rule mean, in a form that two versions can compare.
//!
//! It has names where the model has indexes. It leaves out the limit and the window's length, which only judge what is saved.

use std::collections::{BTreeMap, BTreeSet};

use crate::compare::translation::Translation;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::gate::{Argument, Filter, Gate, GateRule, Logic, Operand, Reception, Relation};
use crate::model::{Chart, StateId};

/// A gate, with what the new version calls its events and guards.
pub(super) struct Version<'a> {
    pub(super) gate: &'a Gate,
    pub(super) events: Vec<&'a str>,
    guards: Vec<String>,
}

#[derive(PartialEq, Eq)]
pub(super) enum Shape<'a> {
    /// Without a relation it is a budget.
    Roles { relation: Option<Relation>, parts: BTreeSet<Part<'a>> },
    /// A letter is the set of the mentions that a call fits.
    Machine { start: StateId, letters: BTreeMap<BTreeSet<Calls<'a>>, BTreeSet<Move<'a>>> },
}

/// The calls that fit a mention. The same text may give keys in one version and go to every instance in the other.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Calls<'a> {
    event: &'a str,
    keys: Option<Vec<&'a str>>,
    filter: Condition,
}

/// Its text, and for each atom whether that compares two arguments, since a word is spelled like one.
type Condition = (String, Vec<bool>);

/// A mention in a property or a budget.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part<'a> {
    calls: Calls<'a>,
    roles: [bool; 3],
    excuse: Condition,
    amount: Option<&'a str>,
}

/// From a state, with these answers of guards, to a state.
type Move<'a> = (StateId, Vec<(&'a str, bool)>, StateId);

impl<'a> Version<'a> {
    /// Fails unless `translation` only renames, and keeps the events apart.
    pub(super) fn pair(old: &'a Gate, new: &'a Gate, translation: &'a Translation) -> Result<[Self; 2], Diagnostic> {
        let error = |message: String| {
            Err(Diagnostic::new(Kind::Migration, message)
                .with_help("leave that out; the rules that mention such an event then count as changed"))
        };
        if let Some(event) = translation.drops.first() {
            return error(format!("a gate cannot drop the event {} from what its rules remember", quoted(event)));
        }
        let names = translation.apply(old, new)?;
        let mut seen = BTreeSet::new();
        if let Some(twice) = names.events.iter().find(|&event| !seen.insert(event)) {
            return error(format!("two events of a gate cannot both be renamed to {}", quoted(twice)));
        }
        Ok([
            Self { gate: old, events: names.events, guards: names.guards.into_iter().map(str::to_owned).collect() },
            Self { gate: new, events: new.events.iter().map(String::as_str).collect(), guards: new.guards.clone() },
        ])
    }

    pub(super) fn shape(&self, rule: &GateRule) -> Shape<'_> {
        match &rule.logic {
            Logic::Property { relation, .. } => Shape::Roles { relation: Some(*relation), parts: self.parts(rule) },
            Logic::Budget { .. } => Shape::Roles { relation: None, parts: self.parts(rule) },
            Logic::Machine { chart, guards } => self.machine(rule, chart, guards),
        }
    }

    fn parts(&self, rule: &GateRule) -> BTreeSet<Part<'_>> {
        let mut parts = BTreeSet::new();
        for reception in &rule.receptions {
            let arguments = &self.gate.arguments[reception.event.index()];
            parts.extend((0..reception.mentions.len()).map(|bit| Part {
                calls: self.calls(reception, bit),
                roles: reception.roles.map(|role| role >> bit & 1 == 1),
                excuse: self.condition(&reception.excuse, arguments),
                amount: reception.amount.map(|amount| arguments[amount].name.as_str()),
            }));
        }
        parts
    }

    fn machine(&self, rule: &GateRule, chart: &Chart, guards: &[usize]) -> Shape<'_> {
        let mut moves = vec![BTreeSet::new(); chart.events.len()];
        for (visit, target, _) in chart.states().flat_map(|state| chart.steps(state)) {
            let answers = visit.answers.iter().map(|&(guard, holds)| (self.guards[guards[guard]].as_str(), holds));
            moves[visit.event.index()].insert((visit.state, answers.collect(), target));
        }
        let mut letters: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for reception in &rule.receptions {
            for &(mask, letter) in &reception.letters {
                let bits = (0..reception.mentions.len()).filter(|bit| mask >> bit & 1 == 1);
                let fitting = bits.map(|bit| self.calls(reception, bit)).collect();
                letters.entry(fitting).or_default().append(&mut moves[letter.index()]);
            }
        }
        Shape::Machine { start: chart.start, letters }
    }

    fn calls(&self, reception: &Reception, bit: usize) -> Calls<'_> {
        let arguments = &self.gate.arguments[reception.event.index()];
        let mention = &reception.mentions[bit];
        Calls {
            event: self.events[reception.event.index()],
            keys: mention.keys.as_ref().map(|keys| keys.iter().map(|&key| arguments[key].name.as_str()).collect()),
            filter: self.condition(&mention.filter, arguments),
        }
    }

    fn condition(&self, filter: &Filter, arguments: &[Argument]) -> Condition {
        let compares_two = |atom: &Filter| matches!(atom, Filter::Compare(_, _, Operand::Argument(_)));
        (filter.text(arguments, &self.guards), filter.atoms().into_iter().map(compares_two).collect())
    }
}
