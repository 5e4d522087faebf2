//! Finds runs on which two systems differ.
//!
//! A difference needs a changed rule or a dropped event, so each of those starts a pair of parts. A difference of the parts is
//! replayed on both wholes: either it is real, or it shows a rule that the parts need.

use std::collections::BTreeSet;

use super::blocks::{blocks, may_hide};
use super::changes::{RuleChange, changed_rules};
use super::sides::{Outcome, Selection, Side, narrowed};
use crate::automata::part::Part;
use crate::compare::diff::{Change, Difference, Response, differences};
use crate::compare::translation::Translation;
use crate::diagnostic::Diagnostic;
use crate::model::EventId;
use crate::model::rules::RuleSet;
use crate::prove::simulation::Simulation;
use crate::settings::{Budget, Budgeted};

pub(crate) fn system_differences(
    old: &RuleSet,
    new: &RuleSet,
    translation: &Translation,
) -> Result<Vec<Difference>, Diagnostic> {
    let mut search = Search {
        sides: Side::both(old, new, translation)?,
        proposers: [old, new].map(proposers_by_event),
        translation,
        budget: Budget::for_comparing(),
        found: Vec::new(),
    };
    search.budget.widen();
    // An event can also come or go with no rule changing.
    let is_possible = |side: &Side<'_>, name: &str| side.event(name).is_some_and(|it| !side.system.is_stray(it));
    let is_received = |name: &str| {
        search.sides.iter().any(|side| side.event(name).is_some_and(|it| !side.system.receivers[it.index()].is_empty()))
    };
    let mut loose = [&search.sides[0].event_names[..], &search.sides[1].event_names].concat();
    loose.retain(|name| {
        is_possible(&search.sides[0], name) != is_possible(&search.sides[1], name) && !is_received(name)
    });
    let mut done = vec![search.refine(Selection::default(), &Selection::default(), &loose)?];
    let changes = changed_rules(old, new, translation);
    let blocks = blocks(&search.sides, &changes);
    let [before, now] = search.sides.each_ref().map(|side| side.spell(side.system.start_actions()));
    let least = usize::from(before == now);
    for (name, &change) in &changes {
        // To move a rule changes nothing but actions.
        let is_least = |it: &Difference| it.change == Change::AnotherAction && it.trace.events.len() == least;
        if change == RuleChange::Moved && search.found.iter().any(is_least) {
            continue;
        }
        let named = search.named(name);
        let rivals = search.with_rival_proposers(named.clone())?;
        for (side, &rule) in (0..2).filter_map(|side| Some((side, named[side].first()?))) {
            let block = blocks.iter().find(|block| block[side].contains(&rule));
            let seed = block.map_or(named.clone(), |block| [0, 1].map(|side| &block[side] & &rivals[side]));
            search.budget.spend(Budget::LOOKUP * done.len())?;
            let covers = |done: &Selection| {
                is_within(&seed, done) && (is_within(&rivals, done) || !may_hide(&search.sides, &seed, done))
            };
            if !done.iter().any(covers) {
                done.push(search.refine(seed, &rivals, &[])?);
            }
        }
    }
    // Where the new version skips an event that it still has, even a rule that is unchanged falls out of step.
    for name in &translation.drops {
        let Some(event) = old.find_event(name) else { continue };
        let mut seed = Selection::default();
        for &(rule, _) in &old.receivers[event.index()] {
            let name = &old.rules[rule].name;
            if changes.get(name.as_str()).is_none_or(|&change| change == RuleChange::Moved) {
                add(&mut seed, search.named(name));
            }
        }
        if !seed[0].is_empty() {
            let rivals = search.with_rival_proposers(seed)?;
            search.refine(rivals.clone(), &rivals, &[])?;
        }
    }
    search.found.sort_by_key(|difference| difference.change);
    Ok(search.found)
}

struct Search<'a> {
    sides: [Side<'a>; 2],
    /// For each event of either side, the rules that can propose on it.
    proposers: [Vec<Vec<usize>>; 2],
    translation: &'a Translation,
    budget: Budget,
    /// The shortest so far of each kind.
    found: Vec<Difference>,
}

impl<'a> Search<'a> {
    fn named(&self, name: &str) -> Selection {
        [0, 1].map(|side| self.sides[side].system.find(name).into_iter().collect())
    }

    /// The events of these rules on either side, and `further`.
    fn events_of(&self, rules: &Selection, further: &[&'a str]) -> BTreeSet<&'a str> {
        BTreeSet::from_iter(
            [further, &self.sides[0].events_of(&rules[0]), &self.sides[1].events_of(&rules[1])].concat(),
        )
    }

    /// Adds the rules whose actions can share a step with those of `rules`, for they decide order and repeats.
    fn with_rival_proposers(&mut self, mut rules: Selection) -> Budgeted<Selection> {
        let has_actions = |side: usize, rule: usize| self.sides[side].system.rules[rule].proposes();
        let proposers: Selection =
            [0, 1].map(|side| rules[side].iter().copied().filter(|&it| has_actions(side, it)).collect());
        let events = self.events_of(&proposers, &[]);
        let starts = (0..2)
            .any(|side| proposers[side].iter().any(|&it| self.sides[side].system.rules[it].chart.start_output != 0));
        for ((side, proposers), rules) in self.sides.iter().zip(&self.proposers).zip(&mut rules) {
            let all = &side.system.rules;
            let mut is_rival: Vec<bool> = all.iter().map(|rule| starts && rule.chart.start_output != 0).collect();
            for event in events.iter().filter_map(|name| side.event(name)) {
                self.budget.spend(proposers[event.index()].len())?;
                proposers[event.index()].iter().for_each(|&rule| is_rival[rule] = true);
            }
            rules.extend((0..all.len()).filter(|&rule| is_rival[rule]));
        }
        Ok(rules)
    }

    /// Adds the rules that share a dropped event with the old part. It would otherwise seem to get further by
    /// such events than the whole does, which hides what is newly allowed.
    fn complete_drops(&self, rules: &mut Selection) {
        let old = &self.sides[0];
        let dropped = self.translation.drops.iter().filter_map(|name| old.system.find_event(name));
        let groups = dropped.map(|event| old.system.receivers[event.index()].iter().map(|&(rule, _)| rule));
        while let Some(group) = groups.clone().find(|group| {
            group.clone().any(|it| rules[0].contains(&it)) && group.clone().any(|it| !rules[0].contains(&it))
        }) {
            for rule in group {
                let named = self.named(&old.system.rules[rule].name);
                add(rules, named);
            }
        }
    }

    /// Grows the parts until all their differences that could be shorter than those found are real.
    /// The `rivals` of the first rules join as soon as the parts may hide what those propose.
    fn refine(&mut self, mut rules: Selection, rivals: &Selection, loose: &[&'a str]) -> Result<Selection, Diagnostic> {
        let seed = rules.clone();
        loop {
            self.complete_drops(&mut rules);
            if may_hide(&self.sides, &seed, &rules) {
                add(&mut rules, rivals.clone());
                self.complete_drops(&mut rules);
            }
            let names = self.events_of(&rules, loose);
            let mut part = |side: usize| {
                let events: Vec<EventId> = names.iter().filter_map(|name| self.sides[side].event(name)).collect();
                Part::new(self.sides[side].system, &rules[side], &events, &mut self.budget)
                    .map(|part| part.product.chart)
            };
            let old = part(0)?;
            let new = part(1)?;
            let before = rules.clone();
            for difference in differences(&old, &new, &narrowed(self.translation, &old, &new), None, &mut self.budget)?
            {
                let rival = self.found.iter().position(|known| known.change == difference.change);
                if rival.is_some_and(|rival| self.found[rival].trace.events.len() <= difference.trace.events.len()) {
                    continue;
                }
                if let Some(real) = self.replay(difference, &before, &mut rules)? {
                    self.found.retain(|known| known.change != real.change);
                    self.found.push(real);
                }
            }
            if rules == before {
                return Ok(rules);
            }
        }
    }

    /// The difference as the wholes have it. If they have none of its kind there, adds what the parts lacked.
    fn replay(
        &mut self,
        mut difference: Difference,
        known: &Selection,
        rules: &mut Selection,
    ) -> Budgeted<Option<Difference>> {
        let mut simulations = [0, 1].map(|side| Simulation::new(self.sides[side].system));
        let mut outcomes: [Outcome<'_>; 2] =
            self.sides.each_ref().map(|side| Ok(side.spell(side.system.start_actions())));
        let mut last = None;
        let given = difference.trace.answers.last().map_or(0, Vec::len);
        for (at, (name, answers)) in difference.trace.events.iter().zip(&mut difference.trace.answers).enumerate() {
            let is_dropped = self.sides[0]
                .event(name)
                .is_some_and(|it| self.translation.is_dropped(self.sides[0].system.event_name(it)));
            for side in 0..2 {
                outcomes[side] = if side == 1 && is_dropped {
                    Ok(Vec::new())
                } else {
                    self.sides[side].step(&mut simulations[side], name, answers, &mut self.budget)?
                };
            }
            last = Some((at + 1 == difference.trace.events.len(), name));
            if outcomes.iter().any(Result::is_err) {
                break;
            }
        }
        let change = match &outcomes {
            [Err(_), Ok(_)] => Some(Change::NewlyAllowed),
            [Ok(_), Err(_)] => Some(Change::NewlyRefused),
            [Ok(before), Ok(now)] if before != now => Some(Change::AnotherAction),
            _ => None,
        };
        if change == Some(difference.change) && last.is_none_or(|(is_last, _)| is_last) {
            if let Some(asker) = self.decisive_asker(&difference, given, known)? {
                add(rules, self.named(&self.sides[1].system.rules[asker].name));
                return Ok(None);
            }
            let handles = |actions: Vec<&str>| Response::Handles(actions.into_iter().map(str::to_owned).collect());
            difference.responses = outcomes.map(|outcome| outcome.map_or(Response::Refuses, handles));
            return Ok(Some(difference));
        }
        for (side, outcome) in outcomes.iter().enumerate() {
            let own = &self.sides[side];
            let all = &self.sides[side].system.rules;
            let missing: Vec<usize> = match (outcome, last.and_then(|(_, name)| own.event(name))) {
                (Err(refusers), _) if refusers.iter().any(|rule| known[side].contains(rule)) => Vec::new(),
                (Err(refusers), _) => refusers.iter().copied().take(1).collect(),
                (Ok(_), _) if outcomes[1 - side].is_err() => Vec::new(),
                (Ok(_), Some(event)) => own.system.receivers[event.index()]
                    .iter()
                    .map(|&(rule, _)| rule)
                    .filter(|&it| all[it].proposes())
                    .collect(),
                (Ok(_), None) => (0..all.len()).filter(|&rule| all[rule].chart.start_output != 0).collect(),
            };
            for rule in missing {
                add(rules, self.named(&all[rule].name));
            }
        }
        Ok(None)
    }

    /// An event is not newly allowed if the old version handles it after dropped steps, which may depend on its guards.
    /// The parts judged that by the `given` answers of the last step, so a new rule that has chosen more must join.
    fn decisive_asker(&mut self, difference: &Difference, given: usize, known: &Selection) -> Budgeted<Option<usize>> {
        let [old, new] = &self.sides;
        if difference.change != Change::NewlyAllowed || self.translation.drops.is_empty() {
            return Ok(None);
        }
        let event = difference.trace.events.last().and_then(|name| new.event(name));
        let Some((event, answers)) = event.zip(difference.trace.answers.last()) else { return Ok(None) };
        for (guard, _) in &answers[given..] {
            self.budget.spend(Budget::LOOKUP * known[0].len())?;
            if known[0].iter().any(|&rule| old.asks(rule, guard)) {
                let mut receivers = new.system.receivers[event.index()].iter().map(|&(rule, _)| rule);
                return Ok(receivers.find(|rule| !known[1].contains(rule) && new.asks(*rule, guard)));
            }
        }
        Ok(None)
    }
}

fn proposers_by_event(system: &RuleSet) -> Vec<Vec<usize>> {
    let mut by_event = vec![Vec::new(); system.events.len()];
    for (number, rule) in system.rules.iter().enumerate() {
        for step in rule.chart.steps.iter().filter(|step| step.output != 0) {
            let proposers = &mut by_event[rule.events[step.event.index()].index()];
            proposers.extend((proposers.last() != Some(&number)).then_some(number));
        }
    }
    by_event
}

fn is_within(some: &Selection, all: &Selection) -> bool {
    some[0].is_subset(&all[0]) && some[1].is_subset(&all[1])
}

fn add(rules: &mut Selection, [old, new]: Selection) {
    rules[0].extend(old);
    rules[1].extend(new);
}
