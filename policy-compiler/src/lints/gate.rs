//! Finds the rules and assertions of a gate that say nothing, ask for what cannot be, or miss a key.

use crate::diagnostic::text::{nearest, printable, quoted, spelled};
use crate::diagnostic::{Lint, Severity};
use crate::lower::Lowered;
use crate::model::gate::{Argument, Gate, GateRule, Logic, Relation};
use crate::model::kinds::Model;
use crate::prove::gate::{Finding, GateProver, Question, Sight};
use crate::resolve::policy::Policy;
use crate::settings::Budget;
use crate::settings::warnings::Warnings;
use crate::syntax::name::Span;
use crate::syntax::tree::{Property, Shape};

/// Only what is proved is reported. No proof rests on these searches, so running out of work is only a warning.
pub(super) fn check(policy: &Policy, lowered: &Lowered<'_>, warnings: &mut Warnings<'_>) {
    let (Model::Gate(gate), Shape::System(texts)) = (&lowered.model, &policy.shape) else { return };
    for event in gate.events().filter(|&event| gate.is_stray(event)) {
        let message = format!("no run handles the event {}", quoted(gate.event_name(event)));
        warnings.add(Lint::NeverHandled, &message, |warning| {
            warning
                .at(lowered.vocabulary.event_spans[event.index()].clone())
                .with_help("no rule mentions it, so it is refused; to permit it always, list it in an `ignore` line")
        });
    }
    for (rule, text) in gate.rules.iter().zip(texts) {
        keyless_events(gate, rule, &text.name.span, warnings);
    }
    let budget = &mut Budget::for_compiling();
    let Ok(prover) = GateProver::new(gate, &[], budget) else {
        return warnings.skipped_as(Severity::Warning, Lint::IdleRule, Some(policy.head.clone()));
    };
    for (rule, text) in gate.rules.iter().zip(texts) {
        for (lint, question, fault, help) in questions(gate, rule) {
            match warnings.wants(lint).then(|| prover.find(question, budget)) {
                Some(Finding::NoRun) => {
                    let message = format!("the rule {} {fault}", quoted(&rule.name));
                    warnings.add(lint, &message, |warning| warning.at(text.name.span.clone()).with_help(help));
                }
                Some(Finding::Undecided(_, true)) => {
                    return warnings.skipped_as(Severity::Warning, lint, Some(text.name.span.clone()));
                }
                Some(Finding::Run(..) | Finding::Undecided(..)) | None => {}
            }
        }
    }
}

/// An event without keys goes to every instance, so `order_no` in place of `order` would permit every order.
pub(crate) fn keyless_events(gate: &Gate, rule: &GateRule, place: &Span, warnings: &mut Warnings<'_>) {
    for reception in rule.receptions.iter().filter(|it| it.mentions.iter().any(|mention| mention.keys.is_none())) {
        let arguments = &gate.arguments[reception.event.index()];
        let Some((key, giver)) = rule.keys.iter().find_map(|key| Some((&key.name, likely_giver(key, arguments)?)))
        else {
            continue;
        };
        let event = quoted(gate.event_name(reception.event));
        let message = format!("{event} has no argument {}, and so counts for every key", quoted(key));
        warnings.add(Lint::KeylessEvent, &message, |warning| {
            let help = format!("write `where {} == {}` if that gives the key", spelled(giver), spelled(key));
            warning.at(place.clone()).with_help(help)
        });
    }
}

/// The argument whose name is most like the key's, or else the first of its type.
fn likely_giver<'a>(key: &Argument, arguments: &'a [Argument]) -> Option<&'a str> {
    let names = || arguments.iter().map(|argument| argument.name.as_str());
    let namesake = names().find(|name| name.to_lowercase().starts_with(&key.name.to_lowercase()));
    let of_its_type = arguments.iter().find(|argument| key.kind.joined(&argument.kind).is_some());
    namesake.or(nearest(&key.name, names())).or(of_its_type.map(|argument| argument.name.as_str()))
}

/// Each with the warning, the fault and the fix if no run answers it.
fn questions<'a>(gate: &Gate, observer: &'a GateRule) -> Vec<(Lint, Question<'a>, &'static str, &'static str)> {
    let ask = |sight, is_permitted| Question { observer, sight, is_permitted };
    let unmeetable = |question| {
        let help = "see which rules refuse what it waits for; if that is meant, write `never`";
        (Lint::UnmeetableRule, question, "can never be met", help)
    };
    let idle = |question| {
        (Lint::IdleRule, question, "never refuses a call", "check its names, conditions and keys, or remove it")
    };
    match observer.logic {
        Logic::Property { relation: Relation::Never, .. } => Vec::new(),
        Logic::Property { relation: Relation::After, .. } | Logic::Machine { .. } => {
            vec![idle(ask(Sight::Refuses, false))]
        }
        Logic::Property { relation: Relation::LeadsTo, .. } => vec![unmeetable(ask(Sight::Fits(1), true))],
        Logic::Property { relation: Relation::Eventually, .. } => vec![unmeetable(ask(Sight::Fits(0), true))],
        Logic::Property { .. } => vec![idle(ask(Sight::Refuses, false)), unmeetable(ask(Sight::Permits, false))],
        // A search tries only the least amounts, so it cannot show that a budget never refuses.
        Logic::Budget { .. } if is_free(gate, observer) => vec![idle(ask(Sight::Refuses, false))],
        Logic::Budget { .. } => vec![unmeetable(ask(Sight::Permits, false))],
    }
}

/// Whether all that a budget sums is always zero.
fn is_free(gate: &Gate, budget: &GateRule) -> bool {
    budget.receptions.iter().filter(|it| it.roles[0] != 0).all(|reception| {
        reception
            .amount
            .is_some_and(|amount| gate.arguments[reception.event.index()][amount].kind.bounds() == Some((0, 0)))
    })
}

/// What must be said beside a proved assertion, even if the warning is allowed.
pub(crate) fn vacuity(
    property: &Property,
    observer: &GateRule,
    prover: &GateProver<'_>,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Option<String> {
    let causes = ["what it restricts never occurs", "what its `after` names never occurs"];
    let roles = match observer.logic {
        Logic::Property { relation: Relation::Never, .. } => 0,
        Logic::Property { relation: Relation::After, .. } => 2,
        _ => 1,
    };
    for (role, cause) in causes.into_iter().enumerate().take(roles) {
        match prover.find(Question { observer, sight: Sight::Fits(role), is_permitted: true }, budget) {
            Finding::Run(..) => {}
            Finding::Undecided(..) => {
                warnings.skipped(Lint::VacuousAssertion, Some(property.span.clone()));
                return Some("not checked for being vacuous".to_owned());
            }
            Finding::NoRun => {
                let message = format!("this assertion holds only because {cause}: {}", printable(&property.text));
                warnings.add(Lint::VacuousAssertion, &message, |warning| {
                    let help = "check the names and why no run gets there; if none should, say `never X`";
                    warning.at(property.span.clone()).with_help(help)
                });
                return Some(format!("vacuous: {cause}"));
            }
        }
    }
    None
}
