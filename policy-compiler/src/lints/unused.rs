//! Warnings about what is written and has no effect.

use crate::diagnostic::Lint;
use crate::diagnostic::text::{first_names, quoted, spelled};
use crate::lower::Lowered;
use crate::model::kinds::{Backend, Model};
use crate::model::{ActionId, EventId};
use crate::prove::ModelChecker;
use crate::resolve::monitor::RunLetter;
use crate::resolve::policy::Policy;
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};
use crate::syntax::name::Span;
use crate::syntax::tree::{Claim, Letter, Relation, Safety};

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
    Lowered { model, vocabulary, mentions, .. }: &Lowered<'_>,
    checker: &dyn ModelChecker,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    for action in model.actions() {
        if !warnings.wants(Lint::UnusedAction) || checker.has(RunLetter::Action(action), budget)? {
            continue;
        }
        let name = model.action_name(action);
        let help = if mentions.iter().flat_map(|body| &body.actions).any(|it| it.text == name) {
            why_unproposed(model, action)
        } else {
            "only the `actions` line names it; use it, or remove it there"
        };
        warnings.add(Lint::UnusedAction, &format!("no step proposes the action {}", quoted(name)), |warning| {
            warning.at(vocabulary.action_spans[action.index()].clone()).with_help(help)
        });
    }
    Ok(())
}

fn why_unproposed(model: &Model, action: ActionId) -> &'static str {
    match model.backend() {
        Backend::Statechart(..) | Backend::System(_) | Backend::Gate(_) => {
            "no run takes the row, entry or exit that has it; correct that, or remove it"
        }
        Backend::Flat(chart, _) if chart.action_of(chart.start) == Some(action) => {
            "it is only on the start state, and starting is not a step; put an event before it"
        }
        Backend::Flat(chart, _) if chart.states().any(|state| chart.action_of(state) == Some(action)) => {
            "a state's action is proposed only by a `goto` with no action of its own; move it, or remove it"
        }
        Backend::Flat(..) => {
            "a `not` drops its actions, and so does a row that is always overridden or refused; move it, or remove it"
        }
    }
}

/// The bare rules that refuse `event` wherever a run takes them. Of a system's, that is not known.
fn always_refusing(model: &Model, event: EventId, budget: &mut Budget) -> Budgeted<Vec<usize>> {
    let product = match model {
        Model::Product(product) => product,
        Model::Single(_) | Model::System(_) | Model::Gate(_) => return Ok(Vec::new()),
    };
    budget.spend(4 * product.tuples.len())?;
    let mut refusals = vec![0; product.factors.rules.len()];
    for rule in product.chart.states().flat_map(|state| product.refusers(state, event)) {
        refusals[rule] += 1;
    }
    Ok((0..refusals.len()).filter(|&rule| refusals[rule] == product.chart.states.len()).collect())
}

/// An event that the policy names only to refuse it is meant to be unhandled.
pub(super) fn events(
    policy: &Policy,
    lowered: &Lowered<'_>,
    checker: &dyn ModelChecker,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    let Lowered { model, vocabulary, mentions, .. } = lowered;
    let has_rules = !model.rules().is_empty();
    // For each event, where the policy first expects it, and whether it refuses it on purpose.
    let mut expected: Vec<Option<&Span>> = vec![None; model.events.len()];
    let mut banned = vec![false; model.events.len()];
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
        let Some(event) = model.find_event(&name.text).map(EventId::index) else { continue };
        banned[event] |= refused;
        expected[event] = expected[event].or((!refused).then_some(&name.span));
    }
    // An outcome is handled wherever its call is made, and so is an event that was kept.
    for event in model.events().filter(|&event| !model.is_follow_up(event)) {
        if (expected[event.index()].is_none() && banned[event.index()])
            || !warnings.wants(Lint::NeverHandled)
            || checker.has(RunLetter::Event(event), budget)?
        {
            continue;
        }
        let name = model.event_name(event);
        let place = expected[event.index()].unwrap_or(&vocabulary.event_spans[event.index()]);
        let refusers = always_refusing(model, event, budget)?.into_iter();
        let refusers = first_names(refusers.map(|rule| quoted(&model.rules()[rule].name)), 6);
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
            if refusers.is_empty() {
                warning
            } else {
                warning.with_note(format!("it is always refused by rule {refusers}"))
            }
        });
    }
    Ok(())
}
