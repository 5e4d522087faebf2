//! Warnings about statecharts.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Lint;
use crate::diagnostic::text::{nearest, quoted, spelled};
use crate::lower::facts::{Hazard, StatechartFacts};
use crate::resolve::vocabulary::Vocabulary;
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};
use crate::syntax::name::Name;
use crate::syntax::statechart::{EffectText, NodeKind, NodeText, StatechartText, TriggerText};

pub(super) fn check(
    StatechartFacts { text, vocabulary, entered, hazards }: &StatechartFacts<'_>,
    warnings: &mut Warnings<'_>,
) {
    let nodes = &text.nodes;
    // What is inside an unreachable state is the same mistake.
    for (number, node) in nodes.iter().enumerate().skip(1) {
        let is_outermost = !entered[number] && (node.parent == 0 || entered[node.parent]);
        if is_outermost && !matches!(node.kind, NodeKind::History { .. }) {
            warnings.add(
                Lint::UnreachableState,
                &format!("no run enters state {}", quoted(&node.name.text)),
                |warning| {
                    warning
                        .at(node.name.span.clone())
                        .with_help("add a row that goes to it, check the conditions of those that do, or remove it")
                },
            );
        }
    }
    for (hazard, trace) in hazards {
        let (lint, message, help) = describe(hazard, text, vocabulary);
        warnings.add(lint, &message, |warning| {
            let warning = warning.at(hazard.place().clone()).with_trace(trace.clone()).with_help(help);
            match hazard {
                Hazard::OverriddenRefusal { winner, .. } => warning.labelled(winner.clone(), "this row wins"),
                _ => warning,
            }
        });
    }
    restarted_regions(text, warnings);
    unheard_events(text, vocabulary, warnings);
}

/// Its lint, its message and its fix.
fn describe(hazard: &Hazard, text: &StatechartText, vocabulary: &Vocabulary) -> (Lint, String, String) {
    let name = |state: usize| quoted(&text.nodes[state].name.text);
    match *hazard {
        Hazard::StaleGuard { guard, action, .. } => (
            Lint::StaleGuard,
            format!(
                "the guard {} is asked before the action {} of the same step is carried out",
                quoted(&vocabulary.guards[guard]),
                quoted(&vocabulary.actions[action])
            ),
            "a step is decided whole, so the guard cannot see what the action does; make the action a `call` and ask \
             in the rows of its outcomes, or ask before the action"
                .to_owned(),
        ),
        Hazard::RestartedTimer { state, history, .. } => (
            Lint::RestartedTimer,
            format!(
                "the history {} enters state {} again, and this timer then starts from zero",
                name(history),
                name(state)
            ),
            "to let the time run on, put the `after` on a state that is not left meanwhile; to pause it, let the \
             program keep the time and send an event"
                .to_owned(),
        ),
        Hazard::OverriddenRefusal { state, event, .. } => {
            let event = &vocabulary.events[event.index()];
            (
                Lint::OverriddenRefusal,
                format!("state {} still handles {}: a row further out outranks `on else`", name(state), quoted(event)),
                format!(
                    "add `on {0} refuse` to this state, or a row `on {0}` that always says what it should do there",
                    spelled(event)
                ),
            )
        }
    }
}

/// A `goto` leaves the row's own state. Where that is a region, it leaves the whole `parallel`.
fn restarted_regions(text: &StatechartText, warnings: &mut Warnings<'_>) {
    let nodes = &text.nodes;
    let numbers: BTreeMap<&str, usize> =
        nodes.iter().enumerate().skip(1).map(|(at, it)| (&*it.name.text, at)).collect();
    for (region, row) in text.rows() {
        let NodeText { name, parent, end, kind, .. } = &nodes[region];
        let has_siblings = (parent + 1, nodes[*parent].end) != (region, *end);
        if nodes[*parent].kind != NodeKind::Parallel || *kind != NodeKind::State || !has_siblings {
            continue;
        }
        let is_inside = |target: &Name| numbers.get(&*target.text).is_some_and(|at| (region + 1..*end).contains(at));
        for then in row.branches.iter().filter_map(|branch| branch.then.as_ref()) {
            let Some(target) = then.targets.first().filter(|_| !then.within && then.targets.iter().all(is_inside))
            else {
                continue;
            };
            let whole = quoted(&nodes[*parent].name.text);
            let message =
                format!("this `goto` leaves the region {}, so all regions of {whole} start again", quoted(&name.text));
            warnings.add(Lint::RestartedRegion, &message, |warning| {
                warning.at(target.span.clone()).with_help(format!(
                    "write `within` for `goto` to leave the others alone, or move the row to {whole} to restart them all"
                ))
            });
        }
    }
}

fn unheard_events(text: &StatechartText, vocabulary: &Vocabulary, warnings: &mut Warnings<'_>) {
    let mut heard = Vec::new();
    for &(_, row) in &text.rows() {
        if let TriggerText::On { events, .. } = &row.trigger {
            heard.extend(events.iter().map(|name| name.text.as_str()));
        }
    }
    let heard = BTreeSet::from_iter(heard);
    let mut reported = BTreeSet::new();
    for effect in text.effects() {
        let EffectText::Raise(name) = effect else { continue };
        if heard.contains(name.text.as_str())
            || vocabulary.internal.binary_search(&name.text).is_err()
            || !warnings.wants(Lint::NeverHandled)
            || !reported.insert(&name.text)
        {
            continue;
        }
        let help = nearest(&name.text, heard.iter().copied())
            .map_or("add a row `on` it, or remove this".to_owned(), |meant| format!("did you mean {}?", quoted(meant)));
        warnings.add(Lint::NeverHandled, &format!("no row takes the raised event {}", quoted(&name.text)), |warning| {
            warning.at(name.span.clone()).with_help(help)
        });
    }
}

/// A timer's event is refused unless the timer runs, so a row for it in another place is never taken.
pub(super) fn distant_timers(text: &StatechartText, budget: &mut Budget, warnings: &mut Warnings<'_>) -> Budgeted<()> {
    let nodes = &text.nodes;
    let mut owners = BTreeMap::<&str, Vec<usize>>::new();
    let rows = text.rows();
    for &(state, row) in &rows {
        if let TriggerText::Timer { event, .. } = &row.trigger {
            owners.entry(&event.text).or_default().push(state);
        }
    }
    for &(state, row) in &rows {
        let TriggerText::On { events, .. } = &row.trigger else { continue };
        'events: for event in events {
            let Some(owners) = owners.get(event.text.as_str()) else { continue };
            for &owner in owners {
                let mut around = state;
                while !(around..nodes[around].end).contains(&owner) {
                    budget.spend(Budget::LOOKUP)?;
                    around = nodes[around].parent;
                }
                if around == state || around == owner || nodes[around].kind == NodeKind::Parallel {
                    continue 'events;
                }
            }
            let [name, state] = [&event.text, &nodes[state].name.text].map(|name| quoted(name));
            let message = format!("{name} is the event of a timer that never runs in state {state}");
            warnings.add(Lint::NeverHandled, &message, |warning| {
                warning.at(event.span.clone()).with_help(
                    "it is refused unless that timer runs; if the program sends it too, give the timer another name",
                )
            });
        }
    }
    Ok(())
}
