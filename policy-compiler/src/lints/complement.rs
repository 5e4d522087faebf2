//! Warnings about `not(...)`, which often means something else than its author thinks.

use crate::automata::nfa::Nfa;
use crate::diagnostic::text::{first_names, quoted, spelled};
use crate::diagnostic::{Diagnostic, Lint, Trace};
use crate::lower::facts::ExpressionFacts;
use crate::model::reach::{can_reach, predecessors};
use crate::model::{Chart, EventId};
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};
use crate::syntax::expr::Node;

/// How many names a message lists.
const LISTED: usize = 6;

pub(super) fn check(facts: &ExpressionFacts<'_>, budget: &mut Budget, warnings: &mut Warnings<'_>) -> Budgeted<()> {
    let ExpressionFacts { expr, chart, dfa, nots, operands, .. } = facts;
    if nots.is_empty() {
        return Ok(());
    }
    let parts = expr.walk(|_| true, budget)?;
    // In a rule, the events of other rules matter only if `any` or `except` brings them here.
    let named: Vec<EventId> = if parts.iter().any(|part| matches!(*part.node, Node::Except(_))) {
        chart.events().filter(|event| !chart.ignored[event.index()]).collect()
    } else {
        dfa.letters.clone()
    };
    for not in parts {
        let Node::Complement(inner) = &*not.node else { continue };
        budget.spend(4 * nots.len() + Budget::LOOKUP * named.len())?;
        let own = &operands[&not.identity()].letters;
        // A `not` inside another has no states of its own, and so no trace.
        let entered = (0..nots.len())
            .filter_map(|copy| dfa.first_inside[copy].filter(|_| nots[copy].identity() == not.identity()))
            .min();
        let trace_then = |then: &[EventId], budget: &mut Budget| {
            entered.map(|state| chart.spell_events(&[&dfa.kernels.trace(state), then].concat(), budget)).transpose()
        };
        let placed = |warning: Diagnostic, trace: Option<Trace>| {
            trace.into_iter().fold(warning.at(not.span.clone()), Diagnostic::with_trace)
        };

        let single = inner.alternatives(budget)?.iter().all(|part| matches!(*part.node, Node::Test(_)));
        if let Some(&first) = own.first().filter(|_| single && warnings.wants(Lint::NotSingleEvent)) {
            let twice = chart.trace(&[(first, Vec::new()), (first, Vec::new())]);
            let message =
                format!("this `not` does not mean \"another event\": it matches `{twice}`, and no event at all");
            let trace = trace_then(&[first, first], budget)?;
            warnings.add(Lint::NotSingleEvent, &message, |warning| {
                placed(warning, trace)
                    .with_help(format!("for any one other event, write `except({})`", list(chart, own, spelled)))
            });
        }
        let excluded: Vec<EventId> = named.iter().copied().filter(|it| own.binary_search(it).is_err()).collect();
        if let Some(&first) = excluded.first().filter(|_| warnings.wants(Lint::NotAlphabet)) {
            let message = format!(
                "this `not` never matches {}: it ranges over its operand's own events",
                list(chart, &excluded, quoted)
            );
            let trace = trace_then(&[first], budget)?;
            warnings.add(Lint::NotAlphabet, &message, |warning| {
                placed(warning, trace).with_help(
                    "write `except(...)` for one other event, or use `any` inside the `not` to range over all",
                )
            });
        }
    }
    if warnings.wants(Lint::TrapState) { trap_state(facts, budget, warnings) } else { Ok(()) }
}

/// Only a `not` leaves a state from which nothing is accepted. One warning stands for all of them.
fn trap_state(
    ExpressionFacts { chart, nfa, dfa, nots, .. }: &ExpressionFacts<'_>,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    budget.spend(6 * chart.size())?;
    let coreachable = can_reach(chart, &predecessors(chart, &|_| true), &|state| chart.is_accepting(state));
    let numbers = (0..dfa.states.len()).filter(|&number| Some(number) != dfa.dead);
    let Some((number, _)) = numbers.zip(coreachable).find(|&(_, coreachable)| !coreachable) else { return Ok(()) };
    let inside = dfa.kernels.node(number).iter().find_map(|&member| nfa.states[member].complement);
    let trace = chart.spell_events(&dfa.kernels.trace(number), budget)?;
    let message = format!("state s{number} is a trap: nothing can be accepted from it any more");
    warnings.add(Lint::TrapState, &message, |warning| {
        warning
            .at(nots[inside.or_else(|| matching_nothing(nfa)).unwrap_or(0)].span.clone())
            .with_trace(trace)
            .with_help("a `not` goes on handling events after a forbidden run; to refuse them, use `except(...)` or a `never` rule")
    });
    Ok(())
}

/// The first `not` with no way out. It makes a trap of the states before it, too.
fn matching_nothing(nfa: &Nfa) -> Option<usize> {
    let mut has_exit = vec![false; nfa.complements];
    for complement in nfa.states.iter().filter(|state| !state.epsilons.is_empty()).filter_map(|state| state.complement)
    {
        has_exit[complement] = true;
    }
    has_exit.iter().position(|has_exit| !has_exit)
}

fn list(chart: &Chart, events: &[EventId], show: fn(&str) -> String) -> String {
    first_names(events.iter().map(|&event| show(chart.event_name(event))), LISTED)
}
