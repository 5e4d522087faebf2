//! Whether a log put a rule to the test at all.

use policy_compiler::{Alphabet, Assertion, EventId, Reading, Rule, StateId};

use super::rules::letters;

/// `counts` says how often the log had each event of the policy, and then each action.
///
/// An expression or a chart is tested by any event that it receives. A property is not while the log lacks its X,
/// or the Y of its `after`. Every case tests `eventually`.
pub(super) fn is_tested(member: &Rule, counts: &[u64]) -> bool {
    let chart = &member.chart;
    let seen = || chart.events().filter(|own| counts[member.events[own.index()].index()] > 0);
    let Some(property) = &member.property else { return seen().next().is_some() };
    let start = chart.start();
    let leaves_start = seen().any(|own| property.next[start.index() * member.events.len() + own.index()] != start);
    if member.is_obligation() {
        return leaves_start || !chart.is_accepting(start);
    }
    let may_refuse = |state: StateId, own: EventId| !matches!(chart.step(state, own, &mut |_| None), Ok(Some(_)));
    seen().any(|own| may_refuse(start, own) || leaves_start && chart.states().any(|state| may_refuse(state, own)))
}

/// Whether a log with these `counts` of events and actions could have broken an assertion, or left it open.
pub(super) fn is_assertion_tested(assertion: &Assertion, alphabet: &Alphabet, counts: &[u64]) -> bool {
    let seen: Vec<[Reading; 2]> =
        letters(assertion, alphabet).filter(|&(it, _)| counts[it] > 0).map(|it| it.1).collect();
    let start = usize::from(assertion.start);
    let leaves_start = seen.iter().any(|readings| readings[start].next != assertion.start);
    if assertion.is_obligation {
        return leaves_start || !assertion.start;
    }
    seen.iter().any(|readings| readings[start].breaks || leaves_start && readings[1 - start].breaks)
}
