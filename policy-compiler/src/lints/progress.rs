//! Warnings about runs that get nowhere.

use crate::diagnostic::Lint;
use crate::model::Chart;
use crate::prove::progress::way_into_a_loop;
use crate::resolve::policy::Policy;
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};

/// For a chart that fails the progress check.
pub(super) fn no_progress(
    policy: &Policy,
    chart: &Chart,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    if !chart.actions.is_empty() && warnings.wants(Lint::NoProgress) {
        let message = "the policy makes no progress: every run ends up in a loop that proposes nothing";
        let trace = chart.spell(&chart.letters(&way_into_a_loop(chart)), budget)?;
        warnings.add(Lint::NoProgress, message, |warning| {
            warning
                .at(policy.head.clone())
                .with_trace(trace)
                .with_help("put an action in the loop that this trace enters, or give the loop an end")
        });
    }
    Ok(())
}
