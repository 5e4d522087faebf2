//! Warnings about what is written and has no effect.

use crate::chart::EventId;
use crate::diagnostic::Lint;
use crate::diagnostic::text::{first_names, quoted, spelled};
use crate::lower::Lowered;
use crate::prove::Judge;
use crate::resolve::monitor::RunLetter;
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};
use crate::syntax::name::Span;
use crate::syntax::tree::{Claim, Letter, Policy, Relation, Safety};

pub(super) fn fragments(policy: &Policy, warnings: &mut Warnings<'_>) {
    for name in &policy.unused_fragments {
        warnings.add(Lint::UnusedFragment, &format!("the fragment {} is never used", quoted(&name.text)), |warning| {
            warning.at(name.span.clone()).with_help("use it or remove it; the events in it are no part of the policy")
        });
    }
}

pub(super) fn guards(policy: &Policy, vocabulary: &Vocabulary, warnings: &mut Warnings<'_>) {
    for name in policy.declared.guards.iter().flatten() {
        if vocabulary.guards.binary_search(&name.text).is_err() {
            warnings.add(Lint::UnusedGuard, &format!("nothing asks the guard {}", quoted(&name.text)), |warning| {
                warning.at(name.span.clone()).with_help("only the `guards` line names it; ask it, or remove it there")
            });
        }
    }
}

pub(super) fn actions(
    Lowered { chart, vocabulary, mentions, .. }: &Lowered<'_>,
    judge: &dyn Judge,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    for action in chart.actions() {
        if !warnings.wants(Lint::UnusedAction) || judge.has(RunLetter::Action(action), budget)? {
            continue;
        }
        let help = if !mentions
            .iter()
            .any(|body| body.actions.iter().any(|name| name.text == chart.action_name(action)))
        {
            "only the `actions` line names it; use it, or remove it there"
        } else if chart.statechart.is_some() || chart.system.is_some() {
            "no run takes the row, entry or exit that has it; correct that, or remove it"
        } else if chart.action_of(chart.start) == Some(action) {
            "it is only on the start state, and starting is not a step; put an event before it"
        } else if chart.states().any(|state| chart.action_of(state) == Some(action)) {
            "a state's action is proposed only by a `goto` with no action of its own; move it, or remove it"
        } else {
            "a `not` drops its actions, and so does a row that is always overridden or refused; move it, or remove it"
        };
        warnings.add(
            Lint::UnusedAction,
            &format!("no step proposes the action {}", quoted(chart.action_name(action))),
            |warning| warning.at(vocabulary.action_spans[action.index()].clone()).with_help(help),
        );
    }
    Ok(())
}

/// An event that the policy names only to refuse it is meant to be unhandled.
pub(super) fn events(
    policy: &Policy,
    lowered: &Lowered<'_>,
    judge: &dyn Judge,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    let Lowered { chart, vocabulary, mentions, .. } = lowered;
    let has_rules = !lowered.rules.is_empty() || chart.system.is_some();
    // For each event, where the policy first expects it, and whether it refuses it on purpose.
    let mut expected: Vec<Option<&Span>> = vec![None; chart.events.len()];
    let mut banned = vec![false; chart.events.len()];
    let mut named = Vec::new();
    for body in mentions {
        named.extend(&body.events);
        named.extend(body.excepted().into_iter().map(|name| (name, true)));
    }
    for property in &policy.assertions {
        let Claim::Safety(Safety { relation: Relation::Never, x, .. }) = &property.claim else { continue };
        for letter in x {
            if let Letter::Event(name) = letter {
                named.push((name, true));
            }
        }
    }
    for &(name, refused) in &named {
        budget.spend(2 * Budget::LOOKUP)?;
        let Some(event) = chart.find_event(&name.text).map(EventId::index) else { continue };
        banned[event] |= refused;
        expected[event] = expected[event].or((!refused).then_some(&name.span));
    }
    for event in chart.events() {
        if (expected[event.index()].is_none() && banned[event.index()])
            || !warnings.wants(Lint::NeverHandled)
            || judge.has(RunLetter::Event(event), budget)?
        {
            continue;
        }
        budget.spend(4 * chart.states.len() * lowered.rules.len())?;
        let name = chart.event_name(event);
        let place = expected[event.index()].unwrap_or(&vocabulary.event_spans[event.index()]);
        let stubborn = lowered.rules.iter().filter(|rule| chart.states().all(|state| rule.refuses(state, event)));
        let stubborn = first_names(stubborn.map(|rule| quoted(rule.name())), 6);
        let help = if expected[event.index()].is_none() {
            format!(
                "only the `events` line names it; handle it, `ignore` it, or say `assert never test({})`",
                spelled(name)
            )
        } else if banned[event.index()] && has_rules {
            "one place expects it and another forbids it; remove one, or check whether rules wait for each other"
                .to_owned()
        } else if !has_rules {
            "what would handle it is always outranked or out of reach; correct that, or remove it".to_owned()
        } else {
            "look for rules that wait for each other, or that never allow it at the same time".to_owned()
        };
        warnings.add(Lint::NeverHandled, &format!("no run handles the event {}", quoted(name)), |warning| {
            let warning = warning.at(place.clone()).with_help(help);
            if stubborn.is_empty() {
                warning
            } else {
                warning.with_note(format!("it is always refused by rule {stubborn}"))
            }
        });
    }
    Ok(())
}
