//! Every warning, with a file for each family. The earlier stages only hand over facts.

mod complement;
pub(crate) mod derives;
mod held_up;
mod lookalikes;
pub(crate) mod migration;
mod overrides;
mod progress;
mod statechart;
mod suspicious;
mod typos;
mod unused;
mod vacuous;

pub(crate) use self::held_up::check as held_up;
pub(crate) use self::vacuous::check as vacuity;
use crate::diagnostic::{Diagnostic, Lint};
use crate::gather::Gather;
use crate::lower::Lowered;
use crate::lower::facts::Facts;
use crate::prove::Judge;
use crate::settings::Budget;
use crate::settings::warnings::Warnings;
use crate::syntax::tree::Policy;

/// Finds the warnings about one policy, apart from its proofs.
pub(crate) fn check(
    policy: &Policy,
    lowered: &Lowered<'_>,
    judge: &dyn Judge,
    progress: bool,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Result<(), Diagnostic> {
    if policy.declared.events.is_none() {
        typos::misspelled_events(&lowered.mentions, &lowered.vocabulary, budget, warnings)?;
    }
    for facts in &lowered.notes.facts {
        match facts {
            Facts::Complements(facts) => complement::check(facts, budget, warnings)?,
            Facts::Statechart(nesting) => {
                statechart::check(nesting, warnings);
                on_its_own_budget(Lint::NeverHandled, policy, warnings, &|budget, warnings| {
                    statechart::distant_timers(nesting.text, budget, warnings)
                });
            }
            Facts::Rows(rows) => {
                typos::misspelled_states(&rows.states, budget, warnings)?;
                suspicious::keyword_states(
                    &rows.states.values().flatten().copied().gather::<Vec<_>>(),
                    &rows.text.start,
                    warnings,
                );
                overrides::outranked_refusals(&rows.leaks, &rows.chart, budget, warnings)?;
                overrides::replaced_actions(rows.text, &rows.chart, warnings);
            }
        }
    }
    unused::fragments(policy, warnings);
    on_its_own_budget(Lint::UnusedAction, policy, warnings, &|budget, warnings| {
        unused::actions(lowered, judge, budget, warnings)
    });
    if !progress && lowered.chart.system.is_none() {
        progress::no_progress(policy, &lowered.chart, budget, warnings)?;
    }
    on_its_own_budget(Lint::NeverHandled, policy, warnings, &|budget, warnings| {
        unused::events(policy, lowered, judge, budget, warnings)
    });
    on_its_own_budget(Lint::SuspiciousName, policy, warnings, &|budget, warnings| {
        suspicious::names(&policy.declared, &lowered.mentions, &lowered.vocabulary, budget, warnings)
    });
    Ok(())
}

type Search<'a> = &'a dyn Fn(&mut Budget, &mut Warnings<'_>) -> Result<(), Diagnostic>;

/// The compiler's own budget takes no new work, for a policy that fits it must keep building.
fn on_its_own_budget(lint: Lint, policy: &Policy, warnings: &mut Warnings<'_>, search: Search<'_>) {
    if warnings.wants(lint) && search(&mut Budget::for_warning(), warnings).is_err() {
        warnings.skipped(lint, Some(policy.head.clone()));
    }
}
