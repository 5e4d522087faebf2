//! Proves an `assert` on the chart, or finds a shortest counterexample.

use super::monitor::{Letters, Monitor, RunLetter};
use super::reach::can_reach;
use crate::explorer::Explorer;
use crate::limits::Budget;
use crate::lower::vocabulary::Vocabulary;
use crate::syntax::tree::{Claim, Property, Relation};
use crate::text::{printable, quoted};
use crate::{Chart, Diagnostic, Edge, EventId, Kind};

/// `Ok(Some(..))` is a failed assertion. `Err` is one that could not be checked.
pub(crate) fn refute(
    property: &Property,
    chart: &Chart,
    vocabulary: &Vocabulary,
    budget: &mut Budget,
) -> Result<Option<Diagnostic>, Diagnostic> {
    budget.spend(6 * chart.edges.len() + 3 * Budget::LOOKUP * chart.states.len() + chart.actions.len() / 8)?;
    let failed = |trace: &[EventId], cause: String, help: &str| {
        Diagnostic::new(Kind::Assertion, format!("assertion failed: {}", printable(&property.text)))
            .at(property.span.clone())
            .with_trace(chart.spell(trace))
            .with_note(cause)
            .with_help(help)
    };
    Ok(match &property.claim {
        Claim::Safety(safety) => violation(chart, &Monitor::new(safety, vocabulary)?).map(|(trace, letter)| {
            let what = match letter {
                RunLetter::Event(event) => format!("handles {}", quoted(chart.event_name(event))),
                RunLetter::Action(action) => format!("proposes {}", quoted(chart.action_name(action))),
            };
            let why = match safety.relation {
                Relation::Requires => "without what it requires",
                Relation::Before => "too early",
                Relation::After => "when that is no longer allowed",
            };
            let cause = format!("the last step of this shortest counterexample {what} {why}");
            failed(&trace, cause, "make the policy refuse this run, or correct the assertion")
        }),
        Claim::AlwaysReachable(letters) => {
            let goal = Letters::of(letters, vocabulary)?;
            let is_goal = |(event, edge): (EventId, Edge)| letters_of(event, edge).any(|letter| goal.contains(letter));
            let hopeful = can_reach(chart, |state| chart.edges(state).any(is_goal));
            let traces = chart.shortest_traces();
            traces.nearest_first().find(|state| !hopeful[state.index()]).map(|state| {
                let name = quoted(chart.state_name(state));
                let cause =
                    format!("this shortest counterexample ends in state {name}, and no run leads to it from there");
                failed(&traces.to(state), cause, "give that state a way back, or correct the assertion")
            })
        }
    })
}

fn letters_of(event: EventId, edge: Edge) -> impl Iterator<Item = RunLetter> {
    std::iter::once(RunLetter::Event(event)).chain(edge.action.map(RunLetter::Action))
}

/// A shortest run that breaks the property, and the letter that does it.
fn violation(chart: &Chart, monitor: &Monitor) -> Option<(Vec<EventId>, RunLetter)> {
    let mut found = Explorer::new((chart.start, monitor.permits_at_start()));
    // Most edges lead to a known pair, and this is much cheaper to ask than the explorer.
    let mut seen = vec![[false; 2]; chart.states.len()];
    let mut next = 0;
    while let Some(&(state, permitted)) = found.nodes.get(next) {
        for (event, edge) in chart.edges(state) {
            let mut permitted = permitted;
            for letter in letters_of(event, edge) {
                match monitor.read(permitted, letter) {
                    Some(after) => permitted = after,
                    None => return Some((found.trace_through(next, event), letter)),
                }
            }
            if !std::mem::replace(&mut seen[edge.target.index()][usize::from(permitted)], true) {
                found.visit(next, event, &(edge.target, permitted));
            }
        }
        next += 1;
    }
    None
}
