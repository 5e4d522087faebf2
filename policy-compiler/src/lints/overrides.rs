//! Warns where one line of a chart undoes what another seems to say.

use crate::diagnostic::Lint;
use crate::diagnostic::text::{quoted, spelled};
use crate::lower::facts::Leak;
use crate::model::Chart;
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};
use crate::syntax::tree::{ChartText, Effect};

/// `on else refuse` reads like a lockout, but a `from any` row outranks it.
pub(super) fn outranked_refusals(
    leaks: &[Leak],
    chart: &Chart,
    budget: &mut Budget,
    warnings: &mut Warnings<'_>,
) -> Budgeted<()> {
    if leaks.is_empty() {
        return Ok(());
    }
    let traces = chart.shortest_traces();
    for Leak { state, event, rows: [refusal, general] } in leaks {
        if !warnings.wants(Lint::OverriddenRefusal) {
            break;
        }
        let trace = chart.spell_events(&[traces.to(*state), vec![*event]].concat(), budget)?;
        let state = chart.state_name(*state);
        let event = chart.event_name(*event);
        let message =
            format!("state {} still handles {}: a `from any` row outranks `on else`", quoted(state), quoted(event));
        let row = format!("from {} on {}", spelled(state), spelled(event));
        warnings.add(Lint::OverriddenRefusal, &message, |warning| {
            warning
                .at(refusal.clone())
                .labelled(general.clone(), "this row wins")
                .with_trace(trace)
                .with_help(format!("add `{row} refuse`, or a row `{row}` that says what it should do there"))
        });
    }
    Ok(())
}

/// A state's action reads like one on entry, but a row with an action of its own replaces it.
pub(super) fn replaced_actions(text: &ChartText, chart: &Chart, warnings: &mut Warnings<'_>) {
    for row in &text.rows {
        let Effect::Step { action: Some(own), goto: Some(target) } = &row.effect else { continue };
        let carried = chart
            .find_state(&target.text)
            .and_then(|state| chart.action_of(state))
            .map(|action| chart.action_name(action));
        let Some(carried) = carried.filter(|&carried| carried != own.text && warnings.wants(Lint::OverriddenAction))
        else {
            continue;
        };
        let message = format!(
            "this row proposes {} in place of {}, the action of state {}",
            quoted(&own.text),
            quoted(carried),
            quoted(&target.text)
        );
        let line = text.states.iter().filter(|line| line.name == *target).find_map(|line| line.action.as_ref());
        warnings.add(Lint::OverriddenAction, &message, |warning| {
            line.into_iter()
                .fold(warning.at(own.span.clone()), |warning, name| warning.labelled(name.span.clone(), "not proposed on that row"))
                .with_help("a step of a chart proposes one action; remove the row's, or write a `statechart`, where the state's is an `entry`")
        });
    }
}
