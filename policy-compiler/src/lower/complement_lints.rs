//! Warnings about `not(...)`, which often means something else than its author thinks.

use crate::analysis::reach::can_reach;
use crate::automata::subset::Dfa;
use crate::automata::thompson::{Nfa, Thompson};
use crate::limits::Budget;
use crate::syntax::expr::{Expr, Node};
use crate::text::{quoted, spelled, trace};
use crate::warnings::Warnings;
use crate::{Chart, Diagnostic, EventId, Lint};

/// How many names a message lists.
const LISTED: usize = 6;

pub(super) fn check(
    expr: &Expr,
    chart: &Chart,
    (nfa, dfa): (&Nfa, &Dfa),
    thompson: &mut Thompson<'_>,
    warnings: &mut Warnings<'_>,
) -> Result<(), Diagnostic> {
    if nfa.complements.is_empty() {
        return Ok(());
    }
    for not in expr.walk(|_| true, thompson.budget)? {
        let Node::Complement(inner) = &*not.node else { continue };
        thompson.budget.spend(4 * nfa.complements.len() + Budget::LOOKUP * dfa.letters.len())?;
        let own = &thompson.operand(not, inner)?.letters;
        // A `not` inside another has no states of its own, and so no trace.
        let copies = nfa.complements.iter().zip(&dfa.first_inside);
        let entered = copies.filter(|(copy, _)| copy.identity() == not.identity()).filter_map(|(_, &at)| at).min();
        let traced = |warning: Diagnostic, then: &[EventId]| match entered {
            Some(state) => warning.with_trace(chart.spell(&[&dfa.kernels.trace(state), then].concat())),
            None => warning,
        };

        let single = inner.alternatives(thompson.budget)?.iter().all(|part| matches!(*part.node, Node::Test(_)));
        if let (true, Some(&first)) = (single, own.first()) {
            let twice = trace(&chart.spell(&[first, first]));
            let message =
                format!("this `not` does not mean \"another event\": it matches `{twice}`, and no event at all");
            warnings.add(Lint::NotSingleEvent, &message, |warning| {
                traced(warning.at(not.span.clone()), &[first, first])
                    .with_help(format!("for any one other event, write `except({})`", list(chart, own, spelled)))
            });
        }
        let excluded: Vec<EventId> = dfa.letters.iter().copied().filter(|it| own.binary_search(it).is_err()).collect();
        if let Some(&first) = excluded.first() {
            let message = format!(
                "this `not` never matches {}: it ranges over its operand's own events",
                list(chart, &excluded, quoted)
            );
            warnings.add(Lint::NotAlphabet, &message, |warning| {
                traced(warning.at(not.span.clone()), &[first]).with_help(
                    "write `except(...)` for one other event, or use `any` inside the `not` to range over all",
                )
            });
        }
    }
    trap_state(chart, (nfa, dfa), warnings);
    Ok(())
}

/// Only a `not` leaves a state from which nothing is accepted. One warning stands for all of them.
fn trap_state(chart: &Chart, (nfa, dfa): (&Nfa, &Dfa), warnings: &mut Warnings<'_>) {
    let hopeful = can_reach(chart, |state| chart.is_accepting(state));
    let numbers = (0..dfa.states.len()).filter(|&number| Some(number) != dfa.dead);
    let Some((number, _)) = numbers.zip(hopeful).find(|&(_, hopeful)| !hopeful) else { return };
    let inside = dfa.kernels.nodes[number].iter().find_map(|&member| nfa.states[member].complement);
    let message = format!("state s{number} is a trap: nothing can be accepted from it any more");
    warnings.add(Lint::TrapState, &message, |warning| {
        warning
            .at(nfa.complements[inside.unwrap_or(0)].span.clone())
            .with_trace(chart.spell(&dfa.kernels.trace(number)))
            .with_help("a `not` goes on handling events after a forbidden run; to refuse them, use `except(...)` or a `never` rule")
    });
}

fn list(chart: &Chart, events: &[EventId], show: fn(&str) -> String) -> String {
    let mut names: Vec<String> = events.iter().take(LISTED).map(|&event| show(chart.event_name(event))).collect();
    names.extend((events.len() > LISTED).then(|| "...".to_owned()));
    names.join(", ")
}
