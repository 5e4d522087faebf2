//! Finds timers that another always beats, and proofs that need the other to be late.

use crate::diagnostic::text::{first_names, printable, quoted};
use crate::diagnostic::{Diagnostic, Lint, Severity, Trace};
use crate::model::Chart;
use crate::model::kinds::Model;
use crate::prove::Counterexample;
use crate::prove::time::starvation::{Starved, starved_timers};
use crate::resolve::policy::Policy;
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};
use crate::syntax::tree::Property;

/// How many timers a message lists.
const LISTED: usize = 6;

/// Only its own rule stops a timer, so each chart of a system is checked by itself. No proof rests on this search, so
/// running out of work is only a warning.
pub(super) fn check(model: &Model, policy: &Policy, warnings: &mut Warnings<'_>) {
    let budget = &mut Budget::for_warning();
    if warnings.wants(Lint::NeverFires) && model.charts().into_iter().any(|it| warn(it, budget, warnings).is_err()) {
        warnings.skipped_as(Severity::Warning, Lint::NeverFires, Some(policy.head.clone()));
    }
}

fn warn(chart: &Chart, budget: &mut Budget, warnings: &mut Warnings<'_>) -> Budgeted<()> {
    let timers = chart.timers();
    let name = |timer: usize| quoted(chart.event_name(timers[timer].event));
    for Starved { timer, rivals, run, timeline } in starved_timers(chart, budget)? {
        let trace = Trace { timeline, ..chart.spell(&run, budget)? };
        let names = first_names(rivals.iter().copied().map(name), LISTED);
        let rival = if rivals.len() == 1 { names } else { format!("one of {names}") };
        let message = format!("the timer {} never fires, for {rival} always comes first", name(timer));
        warnings.add(Lint::NeverFires, &message, |warning| {
            warning
                .at(timers[timer].span.clone())
                .labelled(timers[rivals[0]].span.clone(), "the one that comes first")
                .with_trace(trace)
                .with_help("let the other's `goto` stay inside this timer's state, for leaving it stops the timer, or correct a duration")
        });
    }
    Ok(())
}

/// The assertion is true, but a runner that keeps time never takes its way.
pub(crate) fn needs_lateness(property: &Property, model: &Model, found: Counterexample, warnings: &mut Warnings<'_>) {
    let message = format!("this assertion holds only if some timer is late: {}", printable(&property.text));
    warnings.add(Lint::NeverFires, &message, |warning| {
        let timeline = found.schedule.map(|schedule| schedule.timeline);
        let trace = model.spell(&found.run, &mut Budget::for_warning()).map(|trace| Trace { timeline, ..trace });
        trace
            .into_iter()
            .fold(warning.at(property.span.clone()), Diagnostic::with_trace)
            .with_note("after this trace, timers that fire on time never get there")
            .with_help(
                "see whether a shorter timer leaves the state of the one that should fire, and so starts it again",
            )
    });
}
