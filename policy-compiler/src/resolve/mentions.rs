//! Where a body names events and actions.

use std::collections::BTreeSet;

use crate::diagnostic::Diagnostic;
use crate::settings::Budget;
use crate::syntax::expr::{Expr, Node};
use crate::syntax::name::Name;
use crate::syntax::statechart::{EffectText, StatechartText, TriggerText};
use crate::syntax::term::Term;
use crate::syntax::tree::{Body, Declared, Effect, Relation};

/// The names in one body, with fragments written out.
#[derive(Default)]
pub(crate) struct Mentions<'a> {
    /// Each with whether it stands in a `refuse` row or a plain `never`.
    pub(crate) events: Vec<(&'a Name, bool)>,
    /// The events that a `from any` row names.
    pub(crate) everywhere: Vec<&'a Name>,
    pub(crate) actions: Vec<&'a Name>,
    /// Each `any` and `except`.
    pub(crate) classes: Vec<(&'a Expr, &'a [Name])>,
    /// Events that stand side by side, in one list or choice, so that their author saw both spellings.
    pub(crate) lists: Vec<Vec<&'a Name>>,
    pub(crate) has_else: bool,
    pub(crate) guards: Vec<&'a Name>,
    /// The guards of each condition.
    pub(crate) conditions: Vec<Vec<&'a Name>>,
    /// The timers' events, which are among `events` too.
    pub(crate) timers: Vec<&'a Name>,
    /// The outcomes, each with its call. Like `offers`, they are not among `events`.
    pub(crate) outcomes: Vec<(&'a Name, &'a Name)>,
    /// The events that offer a kept one, each with that one.
    pub(crate) offers: Vec<(&'a Name, &'a Name)>,
    /// Raised events. Those that the program cannot send are not among `events`.
    pub(crate) raised: Vec<&'a Name>,
    pub(super) internal: BTreeSet<&'a str>,
}

impl<'a> Mentions<'a> {
    pub(crate) fn of(body: &'a Body, declared: &'a Declared, budget: &mut Budget) -> Result<Self, Diagnostic> {
        let mut found = Self::default();
        match body {
            Body::Expr(expr) => {
                for part in expr.walk(|_| true, budget)? {
                    match &*part.node {
                        Node::Test(name) => found.events.push((name, false)),
                        Node::Act(name) => found.actions.push(name),
                        Node::Except(names) => found.classes.push((part, names)),
                        Node::Union(choices) => found.lists.push(choices.iter().filter_map(single_event).collect()),
                        _ => {}
                    }
                }
            }
            Body::Chart(text) => {
                for row in &text.rows {
                    if let Some(names) = &row.on {
                        found.lists.push(names.iter().collect());
                        found.events.extend(names.iter().map(|name| (name, matches!(row.effect, Effect::Refuse))));
                        if row.from.is_none() {
                            found.everywhere.extend(names);
                        }
                    } else {
                        found.has_else = true;
                    }
                    if let Effect::Step { action: Some(action), .. } = &row.effect {
                        found.actions.push(action);
                    }
                }
                found.actions.extend(text.states.iter().filter_map(|line| line.action.as_ref()));
            }
            Body::Statechart(text) => found.add_statechart(text, declared),
            Body::Enforced(safety, condition) => {
                if let Some(condition) = condition {
                    found.add_condition(condition);
                }
                for names in [&safety.x, &safety.y, &safety.z] {
                    found.lists.push(names.iter().collect());
                }
                found.events.extend(
                    safety.letters().map(|name| (name, safety.relation == Relation::Never && condition.is_none())),
                );
            }
            Body::Budget(budget) => {
                found.lists.extend([&budget.x, &budget.z].map(|names| names.iter().collect()));
                found.events.extend(budget.x.iter().chain(&budget.z).map(|name| (name, false)));
            }
        }
        let filters: Vec<&Term> = found.events.iter().filter_map(|(name, _)| declared.gate.filter(name)).collect();
        for filter in filters {
            found.add_condition(filter);
        }
        Ok(found)
    }

    /// Adds the names of another body, but not how they are grouped there.
    pub(super) fn append(&mut self, other: Self) {
        self.events.extend(other.events);
        self.actions.extend(other.actions);
        self.classes.extend(other.classes);
        self.guards.extend(other.guards);
        self.timers.extend(other.timers);
        self.outcomes.extend(other.outcomes);
        self.offers.extend(other.offers);
        self.raised.extend(other.raised);
    }

    /// The events inside `except(..)`.
    pub(crate) fn excepted(&self) -> Vec<&'a Name> {
        self.classes.iter().flat_map(|&(_, names)| names).collect()
    }

    fn add_condition(&mut self, condition: &'a Term) {
        let guards: Vec<&Name> = condition.guards().collect();
        self.guards.extend(&guards);
        self.conditions.push(guards);
    }

    fn add_statechart(&mut self, text: &'a StatechartText, declared: &Declared) {
        for effect in text.effects() {
            match effect {
                EffectText::Act(name) => self.actions.push(name),
                EffectText::Raise(name) => self.raised.push(name),
                EffectText::Set { value, .. } => self.add_condition(value),
                EffectText::If(arms) => {
                    arms.iter().filter_map(|arm| arm.condition.as_ref()).for_each(|it| self.add_condition(it));
                }
            }
        }
        for call in text.calls() {
            self.actions.push(&call.name);
            self.outcomes.extend(call.outcomes().map(|outcome| (outcome, &call.name)));
        }
        for defer in text.defers() {
            self.events.push((&defer.event, false));
            self.offers.push((&defer.offer, &defer.event));
        }
        let mut internal: BTreeSet<&str> = self.raised.iter().map(|name| name.text.as_str()).collect();
        if !internal.is_empty() {
            for name in declared.events.iter().flatten() {
                internal.remove(name.text.as_str());
            }
        }
        for &(_, row) in &text.rows() {
            for condition in row.branches.iter().filter_map(|branch| branch.condition.as_ref()) {
                self.add_condition(condition);
            }
            match &row.trigger {
                TriggerText::On { events, .. } => {
                    let outside: Vec<&Name> =
                        events.iter().filter(|name| !internal.contains(name.text.as_str())).collect();
                    let refused = row.branches.iter().all(|branch| branch.then.is_none());
                    self.events.extend(outside.iter().map(|&name| (name, refused)));
                    self.lists.push(outside);
                }
                TriggerText::Else => self.has_else = true,
                TriggerText::Timer { event, .. } => {
                    self.events.push((event, false));
                    self.timers.push(event);
                }
                TriggerText::Always | TriggerText::Outcomes(_) => {}
            }
        }
        self.internal = internal;
    }
}

fn single_event(expr: &Expr) -> Option<&Name> {
    if let Node::Test(name) = &*expr.node { Some(name) } else { None }
}
