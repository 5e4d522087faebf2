//! Warns of names that are probably not what their author meant: slips, patterns and keywords.

mod evidence;
mod patterns;

use self::evidence::{Judge, Suspect};
use super::lookalikes::Lookalikes;
use super::typos::unguarded_events;
use crate::chart::position;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Lint};
use crate::gather::{Gather, List};
use crate::resolve::mentions::Mentions;
use crate::resolve::vocabulary::Vocabulary;
use crate::search::sorted::{Map, Set};
use crate::settings::Budget;
use crate::settings::warnings::Warnings;
use crate::syntax::name::{Name, Span};
use crate::syntax::tree::Declared;

/// What weighing one pair of names costs.
const PAIR_COST: usize = 40 * Budget::LOOKUP;

/// The events of a policy, or its actions.
struct Names<'a> {
    what: &'static str,
    sorted: &'a [String],
    spans: &'a [Span],
    /// For each name, how often it is written.
    counts: Vec<usize>,
    /// For each name, the lists that it stands in, in order. Two names in one list are no slip.
    lists: Vec<Vec<usize>>,
}

/// Looks at each kind of name that no line of the policy lists.
pub(super) fn names(
    declared: &Declared,
    bodies: &[Mentions<'_>],
    vocabulary: &Vocabulary,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Result<(), Diagnostic> {
    if declared.events.is_none() {
        let mut events = Names::new("event", &vocabulary.events, &vocabulary.event_spans);
        let ignored: Vec<&Name> = declared.ignored.iter().gather();
        let mut lists = Vec::new();
        for body in bodies {
            events.count(&body.events.iter().map(|&(name, _)| name).gather::<Vec<&Name>>(), budget)?;
            lists.add_all(&body.lists);
        }
        events.count(&ignored, budget)?;
        lists.push(&ignored);
        for (number, list) in lists.iter().filter(|list| list.len() > 1).enumerate() {
            budget.spend(3 * Budget::LOOKUP * list.len())?;
            for name in *list {
                events.lists[vocabulary.event(name).index()].push(number);
            }
        }
        // `misspelled_event` reports these, or its author has said that they are meant.
        let mut settled = Set::new();
        unguarded_events(bodies, vocabulary, budget, &mut |name, _| {
            settled.insert(vocabulary.event(name).index());
            true
        })?;
        events.check(&settled, budget, warnings)?;
    }
    if declared.actions.is_none() {
        let mut actions = Names::new("action", &vocabulary.actions, &vocabulary.action_spans);
        for body in bodies {
            actions.count(&body.actions, budget)?;
        }
        actions.check(&Set::new(), budget, warnings)?;
    }
    Ok(())
}

impl<'a> Names<'a> {
    fn new(what: &'static str, sorted: &'a [String], spans: &'a [Span]) -> Self {
        Self { what, sorted, spans, counts: vec![0; sorted.len()], lists: vec![Vec::new(); sorted.len()] }
    }

    fn count(&mut self, mentions: &[&Name], budget: &mut Budget) -> Result<(), Diagnostic> {
        for name in mentions {
            budget.spend(2 * Budget::LOOKUP)?;
            if let Some(index) = position(self.sorted, &name.text) {
                self.counts[index] += 1;
            }
        }
        Ok(())
    }

    fn check(&self, settled: &Set<usize>, budget: &mut Budget, warnings: &mut Warnings<'_>) -> Result<(), Diagnostic> {
        let (what, names): (_, Vec<&str>) = (self.what, self.sorted.iter().map(String::as_str).gather());
        let (lookalikes, judge) = (Lookalikes::of(&names, budget)?, Judge::default());
        for (index, name) in names.iter().enumerate().filter(|(index, _)| !settled.contains(index)) {
            if !warnings.wants(Lint::SuspiciousName) {
                break;
            }
            let (place, shown) = (self.spans[index].clone(), quoted(name));
            if patterns::looks_like_one(name, &names, budget)? {
                let message = format!("{shown} looks like a pattern, but it is the name of one {what}");
                let help = format!(
                    "write out each {what} that it stands for; if it is one name, list every {what} in an `{what}s` line"
                );
                warnings.add(Lint::SuspiciousName, &message, |warning| warning.at(place).with_help(help));
                continue;
            }
            for other in lookalikes.all(index, budget)? {
                budget.spend(PAIR_COST + Budget::LOOKUP * self.lists[index].len())?;
                if settled.contains(&other) || !self.is_slip_for(index, other, &judge) {
                    continue;
                }
                let meant = quoted(names[other]);
                let message = format!("the {what} {shown} looks like a slip for {meant}, and counts as another {what}");
                let help = format!(
                    "spell it one way; or list every {what} in an `{what}s` line, which makes a slip an error and ends these guesses"
                );
                warnings.add(Lint::SuspiciousName, &message, |warning| {
                    warning.at(place).labelled(self.spans[other].clone(), "the other spelling").with_help(help)
                });
                break;
            }
        }
        Ok(())
    }

    /// Where the spelling does not say which of the two is wrong, it is the rarer, or else the later.
    fn is_slip_for(&self, index: usize, other: usize, judge: &Judge) -> bool {
        let is_wrong = match judge.suspect(&self.sorted[index], &self.sorted[other]) {
            None | Some(Suspect::Second) => false,
            Some(Suspect::First) => true,
            Some(Suspect::Either) => {
                (self.counts[index], self.spans[other].start, other)
                    < (self.counts[other], self.spans[index].start, index)
            }
        };
        is_wrong && !self.lists[index].iter().any(|list| self.lists[other].binary_search(list).is_ok())
    }
}

/// `mentions` has every place that names a state. Quotes around one say that the name is meant.
pub(super) fn keyword_states(mentions: &[&Name], start: &Name, warnings: &mut Warnings<'_>) {
    let mut places: Map<&str, Vec<&Name>> = Map::new();
    for &name in mentions.iter().filter(|name| matches!(&*name.text, "any" | "else" | "ignore" | "refuse" | "start")) {
        places.slot(&name.text, Vec::new).push(name);
    }
    for (word, names) in places {
        let is_quoted = names.iter().any(|name| name.span.len() != word.len());
        let fix = match word {
            // This is a common name for a state, and a mistake only where it is a dead end.
            "start" if names.len() > 1 || start.text == word => continue,
            "start" => format!("to go back to the start, name its state, {}", quoted(&start.text)),
            "refuse" => "to refuse the event, write `refuse` with no `goto`".to_owned(),
            _ => "name the state that you mean, or leave out the `goto` to stay".to_owned(),
        };
        if !is_quoted {
            let message = format!("`{word}` is no keyword here: this makes a state that is called '{word}'");
            let help = format!("{fix}; if the name is meant, write it in quotes: \"{word}\"");
            warnings.add(Lint::SuspiciousName, &message, |warning| warning.at(names[0].span.clone()).with_help(help));
        }
    }
}
