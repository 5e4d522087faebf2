//! Rewrites an expression, a chart or a statechart over *letters*, which know no arguments.
//!
//! A letter is an event with the set of the rule's mentions that a call fits. Each mention stands for the letters that have
//! it. A comparison of arguments in a statechart's row is one more mention, and is true or false in each letter.

use std::collections::{BTreeMap, BTreeSet};

use super::mentions::Receptions;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::EventId;
use crate::model::gate::{Filter, Mention, Reception};
use crate::resolve::mentions::Mentions;
use crate::settings::{Budget, Budgeted};
use crate::syntax::expr::{Expr, Node};
use crate::syntax::name::{Name, Span};
use crate::syntax::statechart::{BranchText, EffectText, RowText, StatechartText, TriggerText};
use crate::syntax::term::{Form, Term};
use crate::syntax::tree::{Body, ChartText, Row};

/// Of one event in one rule.
const MAX_LETTERS: usize = 256;

/// A body over letters.
pub(crate) struct Lettered {
    pub(crate) body: Body,
    /// For each of the rule's receptions, its masks and their names.
    pub(crate) letters: Vec<Vec<(u32, Name)>>,
}

struct Rewriter<'a, 'b> {
    receptions: &'a mut Receptions<'b>,
    /// The mention of each name and of each comparison in a row, by its event and where it starts.
    mentions: BTreeMap<(EventId, usize), Mention>,
    letters: BTreeMap<EventId, Vec<(u32, String)>>,
    /// Fragments that double each other are rewritten once.
    rewritten: BTreeMap<usize, Expr>,
}

pub(super) fn rewrite(
    body: &Body,
    (named, place): (&Mentions<'_>, &Span),
    receptions: &mut Receptions<'_>,
    budget: &mut Budget,
) -> Result<Lettered, Diagnostic> {
    let mut this =
        Rewriter { receptions, mentions: BTreeMap::new(), letters: BTreeMap::new(), rewritten: BTreeMap::new() };
    let context = this.receptions.context;
    for &(name, _) in &named.events {
        let (event, mention) = this.receptions.mention(name, budget)?;
        this.add(event, mention, &name.span)?;
    }
    if named.has_else || !named.classes.is_empty() {
        for event in context.vocabulary.events().filter(|&event| context.vocabulary.is_open(event)) {
            let mention = this.receptions.mention_of(event, None, place)?;
            this.receptions.add(event, mention, place)?;
        }
    }
    if let Body::Statechart(text) = body {
        text.rows().into_iter().try_for_each(|(_, row)| this.add_comparisons(row))?;
    }
    for reception in this.receptions.iter_mut() {
        let event = reception.event;
        let masks = masks(reception, &context.fitting_masks(event, &reception.mentions, budget)?);
        let name = context.vocabulary.event_name(event);
        if masks.len() > MAX_LETTERS {
            let message = format!("the conditions of this rule tell more than 256 kinds of {} apart", quoted(name));
            return Err(Diagnostic::new(Kind::TableLimit, message).at(place.clone()).with_help("split the rule"));
        }
        let is_alone = masks.len() == 1;
        let named = |mask: u32| (mask, if is_alone { name.to_owned() } else { format!("{name}/{mask}") });
        this.letters.insert(event, masks.into_iter().map(named).collect());
    }
    let body = match body {
        Body::Expr(expr) => Body::Expr(this.expression(expr, budget)?),
        Body::Chart(text) => Body::Chart(this.chart(text)),
        Body::Statechart(text) => Body::Statechart(this.statechart(text, budget)?),
        Body::Enforced(..) | Body::Budget(_) => Body::Expr(Expr::new(Node::Epsilon, place.clone())),
    };
    let named = |(mask, text): (u32, String)| (mask, Name { text, span: place.clone() });
    Ok(Lettered { body, letters: this.letters.into_values().map(|it| it.into_iter().map(named).collect()).collect() })
}

/// What one instance can see: of the mentions that a call `fits`, those without keys, and those of any ways to give them.
fn masks(reception: &Reception, fitting: &[u32]) -> BTreeSet<u32> {
    let mut ways: BTreeMap<&[usize], u32> = BTreeMap::new();
    for (bit, mention) in reception.mentions.iter().enumerate() {
        if let Some(keys) = mention.keys.as_deref().filter(|keys| !keys.is_empty()) {
            *ways.entry(keys).or_default() |= 1 << bit;
        }
    }
    let mut masks: BTreeSet<u32> = fitting.iter().copied().collect();
    for way in ways.into_values() {
        if masks.len() <= MAX_LETTERS {
            masks.extend(masks.clone().into_iter().map(|mask| mask & !way).filter(|&mask| mask != 0));
        }
    }
    masks
}

/// Replaces each comparison or flag in `term` for which `value` has an answer.
fn decide(term: &mut Term, value: &mut dyn FnMut(&Term) -> Option<bool>) {
    match &mut term.form {
        Form::Not(inner) => decide(inner, value),
        Form::And(parts) | Form::Or(parts) => parts.iter_mut().for_each(|part| decide(part, value)),
        _ => {
            if let Some(holds) = value(term) {
                term.form = Form::Truth(holds);
            }
        }
    }
}

/// The same for all conditions of some branches.
fn decide_all(branches: &mut [BranchText], value: &mut dyn FnMut(&Term) -> Option<bool>) {
    fn in_effects(effects: &mut [EffectText], value: &mut dyn FnMut(&Term) -> Option<bool>) {
        for effect in effects {
            if let EffectText::If(arms) = effect {
                for arm in arms {
                    arm.condition.iter_mut().for_each(|condition| decide(condition, value));
                    in_effects(&mut arm.effects, value);
                }
            }
        }
    }
    for branch in branches {
        branch.condition.iter_mut().for_each(|condition| decide(condition, value));
        branch.then.iter_mut().for_each(|then| in_effects(&mut then.effects, value));
    }
}

impl Rewriter<'_, '_> {
    fn add(&mut self, event: EventId, mention: Mention, place: &Span) -> Result<(), Diagnostic> {
        self.mentions.insert((event, place.start), mention.clone());
        self.receptions.add(event, mention, place).map(|_| ())
    }

    /// The events of a row that come from outside.
    fn sent<'r>(&self, row: &'r RowText) -> Vec<(EventId, &'r Name)> {
        let TriggerText::On { events, .. } = &row.trigger else { return Vec::new() };
        events
            .iter()
            .filter_map(|name| Some((self.receptions.context.vocabulary.find_event(&name.text)?, name)))
            .collect()
    }

    fn add_comparisons(&mut self, row: &RowText) -> Result<(), Diagnostic> {
        let context = self.receptions.context;
        let sent = self.sent(row);
        let mut comparisons = Vec::new();
        decide_all(&mut row.branches.clone(), &mut |term| {
            let has_it = |atom: &Term| sent.iter().any(|&(event, _)| context.scope(event).named(atom).is_some());
            comparisons.extend(term.atoms().into_iter().any(has_it).then(|| term.clone()));
            None
        });
        for (event, name) in sent {
            for comparison in &comparisons {
                let keys = self.mentions.get(&(event, name.span.start)).and_then(|mention| mention.keys.clone());
                let filter: Filter = context.scope(event).filter(comparison)?;
                self.add(event, Mention { keys, filter }, &comparison.span)?;
            }
        }
        Ok(())
    }

    /// The bit of the mention that starts at `start`.
    fn bit(&mut self, event: EventId, start: usize) -> Option<u32> {
        let mention = self.mentions.get(&(event, start))?;
        self.receptions.get_mut(event)?.mentions.iter().position(|other| other == mention).map(|bit| 1 << bit)
    }

    /// The masks and the names of the letters that a name stands for. One in `except` stands for all of its event's.
    fn letters_of(&mut self, name: &Name) -> Vec<(u32, Name)> {
        let event = self.receptions.context.vocabulary.event(name);
        let bit = self.bit(event, name.span.start).unwrap_or(u32::MAX);
        let letters = self.letters.get(&event).into_iter().flatten().filter(|(mask, _)| mask & bit != 0);
        letters.map(|(mask, text)| (*mask, Name { text: text.clone(), span: name.span.clone() })).collect()
    }

    fn names(&mut self, names: &[Name]) -> Vec<Name> {
        names.iter().flat_map(|name| self.letters_of(name)).map(|(_, letter)| letter).collect()
    }

    fn expression(&mut self, expr: &Expr, budget: &mut Budget) -> Budgeted<Expr> {
        if let Some(known) = self.rewritten.get(&expr.identity()) {
            return Ok(known.clone());
        }
        budget.spend(10 * Budget::LOOKUP)?;
        let span = || expr.span.clone();
        let mut each =
            |parts: &[Expr]| parts.iter().map(|part| self.expression(part, budget)).collect::<Budgeted<Vec<Expr>>>();
        let new = match &*expr.node {
            Node::Test(name) => {
                let tests = self.letters_of(name).into_iter().map(|(_, letter)| Expr::new(Node::Test(letter), span()));
                Expr::list(Node::Union, tests.collect(), span())
            }
            Node::Except(names) => Expr::new(Node::Except(self.names(names)), span()),
            Node::Seq(parts) => Expr::new(Node::Seq(each(parts)?), span()),
            Node::Union(parts) => Expr::new(Node::Union(each(parts)?), span()),
            Node::Complement(inner) => Expr::new(Node::Complement(self.expression(inner, budget)?), span()),
            Node::Repeat { inner, min, max } => {
                Expr::new(Node::Repeat { inner: self.expression(inner, budget)?, min: *min, max: *max }, span())
            }
            Node::Epsilon | Node::Act(_) | Node::Fragment(_) | Node::TooDeep => expr.clone(),
        };
        self.rewritten.insert(expr.identity(), new.clone());
        Ok(new)
    }

    fn chart(&mut self, text: &ChartText) -> ChartText {
        let row = |row: &Row| Row { on: row.on.as_deref().map(|names| self.names(names)), ..row.clone() };
        ChartText { start: text.start.clone(), rows: text.rows.iter().map(row).collect(), states: text.states.clone() }
    }

    /// A row becomes one for each letter, in which its comparisons are decided.
    fn statechart(&mut self, text: &StatechartText, budget: &mut Budget) -> Budgeted<StatechartText> {
        let mut text = text.clone();
        for node in &mut text.nodes {
            for mut row in std::mem::take(&mut node.rows) {
                for (event, name) in self.sent(&row) {
                    for (mask, letter) in self.letters_of(name) {
                        budget.spend(Budget::LOOKUP * row.span.len())?;
                        let mut own = RowText {
                            trigger: TriggerText::On { events: vec![letter], done: Vec::new() },
                            ..row.clone()
                        };
                        decide_all(&mut own.branches, &mut |term| Some(self.bit(event, term.span.start)? & mask != 0));
                        node.rows.push(own);
                    }
                }
                if let TriggerText::On { events, done } = &mut row.trigger {
                    events.retain(|name| self.receptions.context.vocabulary.find_event(&name.text).is_none());
                    if events.is_empty() && done.is_empty() {
                        continue;
                    }
                }
                node.rows.push(row);
            }
        }
        Ok(text)
    }
}
