//! Refuses a statechart in which a call or a kept event can wait for ever, whatever the program does.

use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::reach::{can_reach, predecessors};
use crate::model::statechart::Statechart;
use crate::model::statechart::folded::Awaited;
use crate::model::statechart::hierarchy::Deferral;
use crate::model::{Chart, StateId};
use crate::settings::Budget;

pub(super) fn check(chart: &Chart, statechart: &Statechart, budget: &mut Budget) -> Result<(), Diagnostic> {
    let hierarchy = &statechart.hierarchy;
    if hierarchy.calls.is_empty() && !chart.defers {
        return Ok(());
    }
    let pass = 4 * chart.size() + 2 * Budget::LOOKUP * chart.states.len();
    budget.spend(2 * pass)?;
    let predecessors = predecessors(chart, &|_| true);
    let traces = chart.shortest_traces();
    let trace = |state: StateId, budget: &mut Budget| chart.spell(&chart.letters(&traces.steps_to(state)), budget);

    let rests = can_reach(chart, &predecessors, &|state| chart.awaited(state).is_none());
    if let Some(state) = traces.nearest_first().find(|&state| !rests[state.index()] && chart.is_calling(state)) {
        let call = &hierarchy.calls[statechart.configuration(state).calls[0]];
        return Err(Diagnostic::new(Kind::Unsettled, "after this call the machine goes on calling for ever, whatever the outcomes")
            .at(call.span.clone())
            .with_trace(trace(state, budget)?)
            .with_help("no event or timer comes between calls; let an outcome leave the state that has the `always`, or make its condition false"));
    }

    let mut deferrals: Vec<&Deferral> = hierarchy.nodes.iter().flat_map(|node| &node.defers).collect();
    deferrals.sort_by_key(|deferral| deferral.event);
    deferrals.dedup_by_key(|deferral| deferral.event);
    for Deferral { event, offer, span, .. } in deferrals {
        budget.spend(pass)?;
        let offers = can_reach(chart, &predecessors, &|state| chart.awaited(state) == Some(Awaited::Offer(*offer)));
        if let Some(state) = traces.nearest_first().find(|&it| !offers[it.index()] && chart.kept(it).contains(event)) {
            let [event, state_name] = [chart.event_name(*event), chart.state_name(state)].map(quoted);
            return Err(Diagnostic::new(
                Kind::Unsettled,
                format!("a kept {event} can wait for ever: no run from state {state_name} offers it"),
            )
            .at(span.clone())
            .with_trace(trace(state, budget)?)
            .with_help(
                "give that state a way to one that takes the event, or refuse the event in place of deferring it",
            ));
        }
    }
    Ok(())
}
