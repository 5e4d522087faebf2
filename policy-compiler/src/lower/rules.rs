//! Rules, each to a chart over its own names. A system keeps them apart, and bare rules are multiplied out.

use std::collections::BTreeMap;

use super::Lowering;
use crate::automata::minimize::minimize;
use crate::automata::product::{Clash, Obstacle, SeveralActions, product};
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::Alphabet;
use crate::model::rules::{Product, Rule, RuleSet};
use crate::resolve::mentions::Mentions;
use crate::settings::limits::{MAX_CELLS, too_many_cells, too_many_states};
use crate::syntax::tree::{Body, RuleText};

/// The most steps of all rules of a system together. Each is a cell of the generated tables.
const MAX_STEPS: usize = 4_000_000;
const AS_A_SYSTEM: &str = "put `system { ... }` around the rules, which keeps them apart and still proves them";

impl<'p> Lowering<'_, 'p> {
    pub(super) fn system(
        &mut self,
        alphabet: Alphabet,
        texts: &'p [RuleText],
        mentions: &[Mentions<'_>],
    ) -> Result<RuleSet, Diagnostic> {
        check_timers(texts, mentions)?;
        let mut rules = Vec::new();
        let mut size = 0;
        for (text, mentions) in texts.iter().zip(mentions) {
            let rule = self.rule(text, mentions, true).map_err(|error| error.or_at(&text.name.span))?;
            size += rule.chart.size();
            if size > MAX_STEPS {
                let message = "the tables of the system's rules exceed 4,000,000 cells";
                return Err(Diagnostic::new(Kind::TableLimit, message)
                    .at(text.name.span.clone())
                    .with_help("give large rules fewer states, or name their events in place of `any` and `else`"));
            }
            rules.push(rule);
        }
        Ok(RuleSet::new(alphabet, rules))
    }

    /// A product that `keeps_ends` serves only a proof, and has no cap of its own.
    pub(super) fn bare_rules(
        &mut self,
        alphabet: &Alphabet,
        texts: &'p [RuleText],
        mentions: &[Mentions<'_>],
        keeps_ends: bool,
    ) -> Result<Product, Diagnostic> {
        let rules = texts.iter().zip(mentions).map(|(text, mentions)| self.rule(text, mentions, keeps_ends));
        let mut rules = rules.collect::<Result<Vec<Rule>, _>>()?;
        rules.sort_by(|a, b| a.name.cmp(&b.name));
        let events = alphabet.events.len();
        let cap = if keeps_ends { u16::MAX } else { self.options.max_dfa_states };
        let max_states = usize::from(cap).min(MAX_CELLS / events.max(1));
        let factors = RuleSet::new(alphabet.clone(), rules);
        let product = product(factors, SeveralActions::AreAnError, max_states, self.budget).and_then(|product| {
            // Generated code has a bit for each cell and rule, which says whether that rule refuses.
            self.budget.spend(product.tuples.len().saturating_mul(events))?;
            Ok(product)
        });
        product.or_else(|obstacle| {
            Err(match obstacle {
                Obstacle::OutOfBudget(cause) => Diagnostic::from(cause).with_help(AS_A_SYSTEM),
                Obstacle::TooManyStates(states) if states <= cap.into() => {
                    too_many_cells(states, events).with_help(AS_A_SYSTEM)
                }
                Obstacle::TooManyStates(_) => too_many_states(cap)
                    .at(texts[0].name.span.clone())
                    .with_note("rules multiply: each combination of their states is a state of the policy")
                    .with_help(format!("{AS_A_SYSTEM}, or raise `max_dfa_states` (up to 65535)")),
                Obstacle::Clash(clash) => {
                    let trace = alphabet.spell_events(&[&clash.trace[..], &[clash.event]].concat(), self.budget)?;
                    ambiguous(alphabet, texts, &clash).with_trace(trace)
                }
            })
        })
    }

    /// Minimizing an expression blurs where its runs may end, unless it `keeps_ends`.
    fn rule(&mut self, text: &'p RuleText, mentions: &Mentions<'_>, keeps_ends: bool) -> Result<Rule, Diagnostic> {
        let mut own = Lowering {
            vocabulary: &self.vocabulary.of_rule(mentions)?,
            options: self.options,
            budget: self.budget,
            unfolding: self.unfolding,
            notes: self.notes,
        };
        let (mut chart, property) = own.body(&text.body)?;
        if matches!(text.body, Body::Expr(_)) {
            chart = minimize(&chart, keeps_ends, self.budget)?;
        }
        Ok(Rule::new(text.name.text.clone(), text.message.clone(), chart, property))
    }
}

/// Names the first rule in the text that proposes something, and the first that proposes something else.
fn ambiguous(alphabet: &Alphabet, texts: &[RuleText], Clash { state, event, proposals, .. }: &Clash) -> Diagnostic {
    let proposals =
        texts.iter().filter_map(|it| Some((&it.name, alphabet.action_name(*proposals.get(&it.name.text)?))));
    let mut proposals: Vec<_> = proposals.collect();
    proposals.dedup_by_key(|&mut (_, action)| action);
    let two = [proposals[0], proposals[1]];
    let [first, second] = two.map(|(rule, action)| format!("rule {} proposes {}", quoted(&rule.text), quoted(action)));
    let event = quoted(alphabet.event_name(*event));
    let message = format!("the rules are ambiguous: on {event} in state s{state}, {first} and {second}");
    let mut actions = two.map(|(_, action)| action.to_owned()).to_vec();
    actions.sort();
    Diagnostic::new(Kind::Ambiguous { state: format!("s{state}"), actions }, message)
        .labelled(two[0].0.span.clone(), first)
        .labelled(two[1].0.span.clone(), second)
        .with_help("let only one rule propose on this event, or let both propose the same action")
}

/// A timer's event goes to its own rule alone.
fn check_timers(rules: &[RuleText], mentions: &[Mentions<'_>]) -> Result<(), Diagnostic> {
    // Backwards, so that of several owners the first counts.
    let mut owners = Vec::new();
    for (rule, body) in mentions.iter().enumerate().rev() {
        owners.extend(body.timers.iter().map(|&timer| (timer.text.as_str(), (rule, timer))));
    }
    let owners = BTreeMap::from_iter(owners);
    if owners.is_empty() {
        return Ok(());
    }
    for (rule, body) in mentions.iter().enumerate() {
        for name in body.events.iter().map(|&(name, _)| name).chain(body.excepted()) {
            if let Some(&(owner, timer)) = owners.get(name.text.as_str()).filter(|(owner, _)| *owner != rule) {
                let message = format!(
                    "{} is a timer of the rule {}, so no other rule may name it",
                    quoted(&name.text),
                    quoted(&rules[owner].name.text)
                );
                return Err(Diagnostic::new(Kind::Name, message)
                    .at(name.span.clone())
                    .labelled(timer.span.clone(), "the timer")
                    .with_help("give each timer a name of its own: `after 5s as name`"));
            }
        }
    }
    Ok(())
}
