//! Finds where a rule can be put when nothing is known of its past.

use crate::compare::pairs::Pairs;
use crate::compare::translation::Translation;
use crate::diagnostic::Diagnostic;
use crate::model::rules::Rule;
use crate::model::{Chart, StateId};
use crate::settings::Budget;

/// The state that forbids and owes all that any other does, if there is one and the budget finds it.
///
/// A rule with actions has none, since any guess could miss or repeat one.
pub(super) fn strictest(rule: &Rule) -> Option<StateId> {
    if rule.proposes() {
        return None;
    }
    let chart = &rule.chart;
    let owes = rule.is_obligation();
    let budget = &mut Budget::for_warning();
    // If there is such a state, the candidate is as strict from the moment that it has met it.
    let mut candidate = chart.start;
    for state in chart.states() {
        if !is_as_strict(chart, [candidate, state], owes, budget).ok()? {
            candidate = state;
        }
    }
    let is_strictest = chart.states().all(|state| is_as_strict(chart, [candidate, state], owes, budget) == Ok(true));
    is_strictest.then_some(candidate)
}

/// Whether the start of a chart with no actions forbids all that any other state does, and the budget shows it.
pub(in crate::compare) fn starts_strictest(chart: &Chart) -> bool {
    let budget = &mut Budget::for_warning();
    chart.states().all(|state| is_as_strict(chart, [chart.start, state], false, budget) == Ok(true))
}

/// Whether the second state handles every run that the first does, and owes nothing that the first does not.
fn is_as_strict(chart: &Chart, states: [StateId; 2], owes: bool, budget: &mut Budget) -> Result<bool, Diagnostic> {
    budget.spend(Budget::LOOKUP * (chart.events.len() + chart.answers.len()))?;
    let mut pairs = Pairs::new(chart, chart, &Translation::default(), Some(states))?;
    while let Some(next) = pairs.found.dequeue() {
        let (own, Some(other)) = pairs.states(next) else { return Ok(false) };
        if owes && chart.is_accepting(own) && !chart.is_accepting(other) {
            return Ok(false);
        }
        for paired in pairs.steps(next, budget)? {
            pairs.follow(next, paired);
        }
    }
    Ok(true)
}
