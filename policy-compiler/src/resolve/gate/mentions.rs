//! Gathers how one rule reads calls: which instance each mention is for, and what else it asks.

use std::collections::BTreeMap;

use super::Context;
use super::filters::{CallScope, mistake};
use crate::diagnostic::text::{quoted, spelled};
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::EventId;
use crate::model::answers::answer_to;
use crate::model::gate::samples::{Choice, Looks, Samples};
use crate::model::gate::{Argument, ArgumentType, Filter, GateRule, Logic, Mention, Reception, Relation};
use crate::settings::{Budget, Budgeted};
use crate::syntax::name::{Name, Span};
use crate::syntax::term::{Form, Term};

/// A set of them is a `u32`.
const MAX_MENTIONS: usize = 32;

pub(super) struct Receptions<'a> {
    pub(super) context: &'a Context<'a>,
    keys: &'a [Name],
    /// For each key, once a mention has given it.
    kinds: Vec<Option<ArgumentType>>,
    by_event: BTreeMap<EventId, Reception>,
}

impl<'a> Receptions<'a> {
    pub(super) fn new(context: &'a Context<'a>, keys: &'a [Name]) -> Self {
        Self { context, keys, kinds: vec![None; keys.len()], by_event: BTreeMap::new() }
    }

    /// The event and the mention that a name in a rule stands for.
    pub(super) fn mention(&mut self, name: &Name, budget: &mut Budget) -> Result<(EventId, Mention), Diagnostic> {
        let event = self.context.vocabulary.event(name);
        let filter = self.context.text.filter(name);
        let mention = self.mention_of(event, filter, &name.span)?;
        if let Some(filter) = filter
            && !self.context.text.is_locked
            && self.context.fitting_masks(event, std::slice::from_ref(&mention), budget)?.is_empty()
        {
            let message = format!("no call of {} meets this condition", quoted(&name.text));
            return Err(mistake(filter, message, "correct it, or the types in the `events` line"));
        }
        Ok((event, mention))
    }

    /// `place` is where the text mentions it, by name or not.
    pub(super) fn mention_of(
        &mut self,
        event: EventId,
        filter: Option<&Term>,
        place: &Span,
    ) -> Result<Mention, Diagnostic> {
        let scope = self.context.scope(event);
        self.check_no_key_is_a_word(&scope)?;
        let mut given: Vec<Option<usize>> = self.keys.iter().map(|key| scope.argument(key).ok()).collect();
        let mut conditions = Vec::new();
        let parts =
            filter.map_or(&[][..], |it| if let Form::And(parts) = &it.form { parts } else { std::slice::from_ref(it) });
        for part in parts {
            match self.binding(&scope, part) {
                Some((key, argument)) if given[key].is_none() => given[key] = Some(argument),
                _ => conditions.push(self.condition(&scope, part)?),
            }
        }
        let keys = given.iter().copied().collect::<Option<Vec<usize>>>();
        if let Some(missing) = given.iter().position(Option::is_none).filter(|_| given.iter().any(Option::is_some)) {
            let key = &self.keys[missing].text;
            let message = format!("{} gives some keys of this rule, and not {}", quoted(scope.event), quoted(key));
            let help = format!(
                "add that argument to the event, or name the one that gives it: `where ARGUMENT == {}`",
                spelled(key)
            );
            return Err(Diagnostic::new(Kind::Name, message).at(place.clone()).with_help(help));
        }
        for (key, &argument) in keys.iter().flatten().enumerate() {
            self.note_type(key, &scope.arguments[argument], place)?;
        }
        Ok(Mention { keys, filter: Filter::all(conditions) })
    }

    /// `reason == late` could then give the key, or compare with the word.
    fn check_no_key_is_a_word(&self, scope: &CallScope<'_>) -> Result<(), Diagnostic> {
        let is_word = |key: &&Name| {
            scope.arguments.iter().any(|it| matches!(&it.kind, ArgumentType::Words(words) if words.contains(&key.text)))
        };
        let Some(key) = self.keys.iter().find(is_word) else { return Ok(()) };
        let message = format!("{} is both a key and a word of {}", quoted(&key.text), quoted(scope.event));
        Err(Diagnostic::new(Kind::Name, message).at(key.span.clone()).with_help("give one of them another name"))
    }

    /// The key and the argument of such as `approver == who`.
    fn binding(&self, scope: &CallScope<'_>, term: &Term) -> Option<(usize, usize)> {
        let Form::Compare(pair, comparison) = &term.form else { return None };
        let key = |side: &Term| self.key_in(side).filter(|_| scope.named(side).is_none());
        let binding = key(&pair[0]).zip(scope.named(&pair[1])).or(key(&pair[1]).zip(scope.named(&pair[0])));
        binding.filter(|_| comparison.symbol() == "==")
    }

    fn key_in(&self, term: &Term) -> Option<usize> {
        let Form::Variable(name) = &term.form else { return None };
        self.keys.iter().position(|key| key == name)
    }

    fn condition(&self, scope: &CallScope<'_>, term: &Term) -> Result<Filter, Diagnostic> {
        match term.atoms().into_iter().find(|atom| self.key_in(atom).is_some() && scope.named(atom).is_none()) {
            Some(key) => Err(mistake(
                key,
                "a key can only be given here, and only once",
                "write `where ARGUMENT == KEY`, and join any other condition to that with `and`",
            )),
            None => scope.filter(term),
        }
    }

    fn note_type(&mut self, key: usize, argument: &Argument, place: &Span) -> Result<(), Diagnostic> {
        let known = self.kinds[key].get_or_insert_with(|| argument.kind.clone());
        *known = known.joined(&argument.kind).ok_or_else(|| {
            let message = format!(
                "the key {} is `{known}`, and here it would be `{}`",
                quoted(&self.keys[key].text),
                argument.kind
            );
            Diagnostic::new(Kind::Name, message).at(place.clone()).with_help("give the arguments of one key one type")
        })?;
        Ok(())
    }

    /// Adds it, unless the rule has it already.
    pub(super) fn add(&mut self, event: EventId, mention: Mention, place: &Span) -> Result<&mut Reception, Diagnostic> {
        let reception = self.by_event.entry(event).or_insert_with(|| reception(event, Vec::new()));
        let Context { vocabulary, arguments, .. } = self.context;
        // In an order that the text has no say in, since a lock file spells the mentions by role.
        let rank = |it: &Mention| (it.keys.clone(), it.filter.text(&arguments[event.index()], &vocabulary.guards));
        if let Err(at) = reception.mentions.binary_search_by_key(&rank(&mention), rank) {
            if reception.mentions.len() == MAX_MENTIONS {
                let message =
                    format!("this rule has more than 32 conditions on {}", quoted(vocabulary.event_name(event)));
                return Err(Diagnostic::new(Kind::TableLimit, message)
                    .at(place.clone())
                    .with_help("join some with `or`"));
            }
            reception.mentions.insert(at, mention);
        }
        Ok(reception)
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Reception> {
        self.by_event.values_mut()
    }

    pub(super) fn get_mut(&mut self, event: EventId) -> Option<&mut Reception> {
        self.by_event.get_mut(&event)
    }

    pub(super) fn into_rule(self, name: &str, message: Option<String>, logic: Logic) -> Result<GateRule, Diagnostic> {
        let key = |(key, kind): (&Name, Option<ArgumentType>)| {
            let kind = kind.ok_or_else(|| {
                Diagnostic::new(Kind::Name, format!("no event here gives the key {}", quoted(&key.text)))
                    .at(key.span.clone())
                    .with_help(format!("name an argument of those events, or write `where ARGUMENT == {}`", key.text))
            })?;
            Ok::<_, Diagnostic>(Argument { name: key.text.clone(), kind })
        };
        let keys = self.keys.iter().zip(self.kinds).map(key).collect::<Result<_, _>>()?;
        Ok(GateRule { name: name.to_owned(), message, keys, receptions: self.by_event.into_values().collect(), logic })
    }
}

/// The logic of a rule that is not known yet.
pub(super) const NO_LOGIC: Logic = Logic::Property { relation: Relation::Never, within: None };

fn reception(event: EventId, mentions: Vec<Mention>) -> Reception {
    Reception { event, mentions, roles: [0; 3], excuse: Filter::Always(false), amount: None, letters: Vec::new() }
}

impl Context<'_> {
    /// The masks of the mentions whose filters one call can meet together, whatever their keys. None is 0.
    pub(super) fn fitting_masks(
        &self,
        event: EventId,
        mentions: &[Mention],
        budget: &mut Budget,
    ) -> Budgeted<Vec<u32>> {
        let without_keys = mentions.iter().map(|it| Mention { keys: None, filter: it.filter.clone() }).collect();
        let receptions = vec![reception(event, without_keys)];
        let rule = GateRule { name: String::new(), message: None, keys: Vec::new(), receptions, logic: NO_LOGIC };
        let mut looks = Looks::default();
        looks.add(&rule.receptions[0], None, &[]);
        let mut masks = std::collections::BTreeSet::new();
        Samples::new(self.arguments, &[&rule], budget)?.each_call(
            (event, &looks),
            Choice::default(),
            budget,
            &mut |call, answers| {
                let reading = rule.receptions[0].read(call, None, &mut |guard| answer_to(guard, answers));
                masks.extend(reading.map(|reading| reading.fits).into_iter().filter(|&fits| fits != 0));
                mentions.len() == 1 && !masks.is_empty()
            },
        )?;
        Ok(masks.into_iter().collect())
    }
}
