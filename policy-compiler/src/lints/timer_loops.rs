//! Finds timers of no duration that start one another for ever. A runner takes no event while a timer is due.

use std::time::Duration;

use crate::diagnostic::Lint;
use crate::diagnostic::text::quoted;
use crate::model::reach::endless;
use crate::model::statechart::hierarchy::Timer;
use crate::model::{Chart, StateId, Step};
use crate::settings::warnings::Warnings;
use crate::settings::{Budget, Budgeted};
use crate::syntax::statechart::Delay;

/// A timer's event goes to its own rule alone, so each chart of a system is checked by itself.
pub(super) fn check(chart: &Chart, budget: &mut Budget, warnings: &mut Warnings<'_>) -> Budgeted<()> {
    if !chart.timers().iter().any(is_instant) {
        return Ok(());
    }
    budget.spend(8 * chart.size() + Budget::LOOKUP * chart.states.len())?;
    let firings = chart.states().map(|state| instant_firings(chart, state, budget)).collect::<Budgeted<Vec<_>>>()?;
    let endless = endless_states(&firings);
    let traces = chart.shortest_traces();
    let Some(mut state) = traces.nearest_first().find(|state| endless[state.index()]) else { return Ok(()) };
    let mut run = traces.steps_to(state);
    // For each state of the walk, how long the run was there, and the timer that left it.
    let mut left = vec![None; chart.states.len()];
    while left[state.index()].is_none()
        && let Some(firing) = firings[state.index()].iter().find(|firing| endless[firing.end.index()])
    {
        left[state.index()] = Some((run.len(), firing.timer));
        run.extend(&firing.steps);
        state = firing.end;
    }
    let Some((before, timer)) = left[state.index()] else { return Ok(()) };
    let trace = chart.spell(&chart.letters(&run), budget)?;
    let message = format!("the timer {} can fire for ever with no time passing", quoted(chart.event_name(timer.event)));
    let round = match run.len() - before {
        1 => "step of this trace repeats".to_owned(),
        steps => format!("{steps} steps of this trace repeat"),
    };
    warnings.add(Lint::ZeroTimerLoop, &message, |warning| {
        warning
            .at(timer.span.clone())
            .with_trace(trace)
            .with_note(format!("the last {round}, and a runner takes no event while a timer is due"))
            .with_help("give a timer of the loop a duration above zero, or count the rounds in a variable and end them")
    });
    Ok(())
}

fn is_instant(timer: &Timer) -> bool {
    timer.delay == Delay::Fixed(Duration::ZERO)
}

/// A timer's step, with the outcomes and offers that follow it until the machine is at rest.
struct Firing<'a> {
    timer: &'a Timer,
    steps: Vec<Step>,
    end: StateId,
}

fn instant_firings<'a>(chart: &'a Chart, state: StateId, budget: &mut Budget) -> Budgeted<Vec<Firing<'a>>> {
    let mut firings = Vec::new();
    for timer in chart.running_timers(state).iter().map(|&timer| &chart.timers()[timer]).filter(|it| is_instant(it)) {
        for step in chart.cell(state, timer.event) {
            for (end, way) in chart.ways_out(step.target, &|state| chart.awaited(state).is_some(), budget)? {
                firings.push(Firing { timer, steps: [vec![*step], way].concat(), end });
            }
        }
    }
    Ok(firings)
}

/// For each state, whether its `firings` can go on for ever.
fn endless_states(firings: &[Vec<Firing<'_>>]) -> Vec<bool> {
    let mut predecessors = vec![Vec::new(); firings.len()];
    for (state, firings) in firings.iter().enumerate() {
        for firing in firings {
            predecessors[firing.end.index()].push(StateId::new(state));
        }
    }
    endless(&predecessors)
}
