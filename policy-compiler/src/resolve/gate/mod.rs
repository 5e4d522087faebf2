//! Looks up the arguments and keys of a gate's rules and assertions.

mod filters;
mod letters;
mod mentions;

use self::filters::CallScope;
pub(crate) use self::letters::Lettered;
use self::mentions::{NO_LOGIC, Receptions};
use super::mentions::Mentions;
use super::vocabulary::Vocabulary;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Errors, Kind};
use crate::model::EventId;
use crate::model::gate::{Argument, ArgumentType, GateRule, Logic, Reception};
use crate::settings::Budget;
use crate::syntax::gate::{BudgetText, GateText};
use crate::syntax::name::{Name, Span};
use crate::syntax::term::Term;
use crate::syntax::tree::{Body, Claim, Declared, Letter, Property, Relation, RuleText, Safety};

/// A gate, but for the charts of its machines.
pub(crate) struct ResolvedGate {
    pub(crate) arguments: Vec<Vec<Argument>>,
    /// A machine comes with its body, and has no logic and no letters yet.
    pub(crate) rules: Vec<(GateRule, Option<Lettered>)>,
    /// Each as the rule that would enforce it. Its name is its text.
    pub(crate) assertions: Vec<GateRule>,
}

struct Context<'a> {
    text: &'a GateText,
    vocabulary: &'a Vocabulary,
    arguments: &'a [Vec<Argument>],
}

/// Every other name of the policy has been checked. Each rule and assertion adds at most one error.
pub(super) fn resolve(
    (declared, properties): (&Declared, &[Property]),
    texts: &[RuleText],
    errors: &mut Errors,
    budget: &mut Budget,
) -> Result<ResolvedGate, Diagnostic> {
    let named = texts.iter().map(|rule| Mentions::of(&rule.body, declared, budget)).collect::<Result<Vec<_>, _>>()?;
    let vocabulary = &Vocabulary::new(declared, &named)?;
    let arguments = signatures(&declared.gate, vocabulary)?;
    let context = Context { text: &declared.gate, vocabulary, arguments: &arguments };
    let mut rules = Vec::new();
    let mut assertions = Vec::new();
    for (text, named) in texts.iter().zip(&named) {
        rules.extend(context.rule(text, named, budget).map_err(|error| errors.push(error.or_at(&text.name.span))));
    }
    for property in properties {
        assertions
            .extend(context.assertion(property, budget).map_err(|error| errors.push(error.or_at(&property.span))));
    }
    if let Some(action) = declared.actions.iter().flatten().next().filter(|_| errors.as_slice().is_empty()) {
        errors.push(context.not_in_a_gate(&action.span, "actions", NO_ACTIONS));
    }
    Ok(ResolvedGate { arguments, rules, assertions })
}

const NO_ACTIONS: &str = "a gate only permits and refuses; do the work where the call is permitted";

fn signatures(text: &GateText, vocabulary: &Vocabulary) -> Result<Vec<Vec<Argument>>, Diagnostic> {
    let mut all = vec![Vec::new(); vocabulary.events.len()];
    for (event, arguments) in &text.signatures {
        let is_word = |name: &Name| {
            arguments.iter().any(|(_, kind)| matches!(kind, ArgumentType::Words(words) if words.contains(&name.text)))
        };
        if let Some((name, _)) = arguments.iter().find(|(name, _)| is_word(name)) {
            let error = Diagnostic::new(Kind::Name, format!("{} is both a word and an argument", quoted(&name.text)));
            return Err(error.at(name.span.clone()).with_help("give one of them another name"));
        }
        let own =
            arguments.iter().map(|(name, kind)| Argument { name: name.text.clone(), kind: kind.clone() }).collect();
        if !std::mem::replace(&mut all[vocabulary.event(event).index()], own).is_empty() {
            let error =
                Diagnostic::new(Kind::Name, format!("the arguments of {} are given twice", quoted(&event.text)));
            return Err(error.at(event.span.clone()).with_help("list them all in one place"));
        }
    }
    Ok(all)
}

impl Context<'_> {
    fn scope(&self, event: EventId) -> CallScope<'_> {
        CallScope {
            event: self.vocabulary.event_name(event),
            arguments: &self.arguments[event.index()],
            guards: &self.vocabulary.guards,
        }
    }

    fn not_in_a_gate(&self, place: &Span, what: &str, help: &str) -> Diagnostic {
        let error = Diagnostic::new(Kind::Name, format!("a gate has no {what}")).at(place.clone()).with_help(help);
        self.text.sign.iter().fold(error, |error, sign| error.labelled(sign.clone(), "this makes the system a gate"))
    }

    fn rule(
        &self,
        text: &RuleText,
        named: &Mentions<'_>,
        budget: &mut Budget,
    ) -> Result<(GateRule, Option<Lettered>), Diagnostic> {
        if let Some(action) = named.actions.first() {
            return Err(self.not_in_a_gate(&action.span, "actions", NO_ACTIONS));
        } else if let Some(timer) = named.timers.first() {
            let help = "write a rule with a window, such as `test(pay) only after test(approve) within 15min`";
            return Err(self.not_in_a_gate(&timer.span, "timers", help));
        } else if let Some(name) = named.raised.iter().find(|name| self.vocabulary.find_event(&name.text).is_some()) {
            return Err(self.not_in_a_gate(
                &name.span,
                "event that is both raised and sent",
                "raise an event of another name",
            ));
        }
        let mut receptions = Receptions::new(self, &text.keys);
        let (logic, lettered) = match &text.body {
            Body::Enforced(safety, condition) => {
                (self.property(safety, condition.as_ref(), &mut receptions, budget)?, None)
            }
            Body::Budget(text) => (self.budget(text, &mut receptions, budget)?, None),
            body => (NO_LOGIC, Some(letters::rewrite(body, (named, &text.name.span), &mut receptions, budget)?)),
        };
        if let (Some(key), Logic::Property { relation: Relation::Eventually, .. }) = (text.keys.first(), &logic) {
            return Err(Diagnostic::new(Kind::Name, "`eventually` would be owed for every key that there could be")
                .at(key.span.clone())
                .with_help("say what opens the obligation: `X leads to Y`"));
        }
        Ok((receptions.into_rule(&text.name.text, text.message.clone(), logic)?, lettered))
    }

    fn assertion(
        &self,
        Property { claim, keys, text, span }: &Property,
        budget: &mut Budget,
    ) -> Result<GateRule, Diagnostic> {
        let events = |letters: &[Letter]| -> Vec<Name> {
            letters.iter().map(|(Letter::Event(name) | Letter::Action(name))| name.clone()).collect()
        };
        let (safety, condition) = match claim {
            Claim::Safety(safety) if !safety.relation.is_obligation() => (safety.map(events), None),
            Claim::OnlyIf(x, condition) => (
                Safety { relation: Relation::OnlyIf, x: events(x), y: Vec::new(), z: Vec::new(), within: None },
                Some(condition),
            ),
            _ => {
                let help = "assert what the gate refuses, with `never`, `requires`, `only after` or `only if`";
                return Err(self.not_in_a_gate(span, "assertion of this kind", help));
            }
        };
        let mut receptions = Receptions::new(self, keys);
        let logic = self.property(&safety, condition, &mut receptions, budget)?;
        receptions.into_rule(text, None, logic)
    }

    fn property(
        &self,
        safety: &Safety<Name>,
        condition: Option<&Term>,
        receptions: &mut Receptions<'_>,
        budget: &mut Budget,
    ) -> Result<Logic, Diagnostic> {
        add_roles([&safety.x, &safety.y, &safety.z], receptions, budget)?;
        for (reception, condition) in restricted(receptions).zip(condition.into_iter().cycle()) {
            let filter = self.scope(reception.event).filter(condition)?;
            reception.excuse = if safety.relation == Relation::OnlyIf { filter } else { filter.negated() };
        }
        Ok(Logic::Property { relation: safety.relation, within: safety.within })
    }

    fn budget(
        &self,
        text: &BudgetText<Name>,
        receptions: &mut Receptions<'_>,
        budget: &mut Budget,
    ) -> Result<Logic, Diagnostic> {
        add_roles([&text.x, &[], &text.z], receptions, budget)?;
        for (reception, name) in restricted(receptions).zip(text.amount.iter().cycle()) {
            let scope = self.scope(reception.event);
            let amount = scope.argument(name)?;
            let kind = &scope.arguments[amount].kind;
            if !matches!(kind, ArgumentType::Range(0.., _)) {
                let message =
                    format!("{} of {} is `{kind}`, so it cannot be summed", quoted(&name.text), quoted(scope.event));
                let help = "give it a range that is not negative, such as `0..=1000000`, so that no call can refill the budget";
                return Err(Diagnostic::new(Kind::Name, message).at(name.span.clone()).with_help(help));
            }
            reception.amount = Some(amount);
        }
        Ok(Logic::Budget { limit: text.limit, within: text.within })
    }
}

/// Those that have an X.
fn restricted<'a>(receptions: &'a mut Receptions<'_>) -> impl Iterator<Item = &'a mut Reception> {
    receptions.iter_mut().filter(|reception| reception.roles[0] != 0)
}

fn add_roles(roles: [&[Name]; 3], receptions: &mut Receptions<'_>, budget: &mut Budget) -> Result<(), Diagnostic> {
    let mut all = Vec::new();
    for (role, names) in roles.into_iter().enumerate() {
        for name in names {
            budget.spend(50 * Budget::LOOKUP)?;
            let (event, mention) = receptions.mention(name, budget)?;
            receptions.add(event, mention.clone(), &name.span)?;
            all.push((role, event, mention));
        }
    }
    for (role, event, mention) in all {
        if let Some(reception) = receptions.get_mut(event) {
            reception.roles[role] |= reception.mentions.iter().position(|it| *it == mention).map_or(0, |bit| 1 << bit);
        }
    }
    Ok(())
}
