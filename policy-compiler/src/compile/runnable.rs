//! Refuses what can be lowered, and yet not be run as it is written.

use crate::diagnostic::text::{quoted, spelled};
use crate::diagnostic::{Diagnostic, Kind};
use crate::lower::Lowered;
use crate::model::answers::guard_of;
use crate::model::kinds::Model;
use crate::model::{Chart, Sender};
use crate::resolve::policy::Policy;
use crate::resolve::risks::Risks;
use crate::settings::Budget;
use crate::syntax::statechart::Delay;
use crate::syntax::tree::Shape;

/// A lock file names every duration, and an audit takes one statechart for a rule. So this is no part of lowering.
pub(super) fn check(policy: &Policy, model: &Model, has_rules: bool) -> Result<(), Diagnostic> {
    for timer in model.charts().into_iter().flat_map(Chart::timers).filter(|timer| timer.repeats) {
        if let Delay::Named(name) = &timer.delay {
            let message = format!("`every` needs a fixed duration, and there is no constant {}", quoted(name));
            return Err(Diagnostic::new(Kind::Name, message).at(timer.span.clone()).with_help(format!(
                "put `const {} = 1s` on a line above; for a length that the program gives, write an `after` whose row enters its own state again",
                spelled(name)
            )));
        }
    }
    let (Shape::System(texts), true) = (&policy.shape, has_rules) else { return Ok(()) };
    for (text, rule) in texts.iter().zip(model.rules()) {
        let mut asked = rule.chart.starts().into_iter().filter_map(|start| rule.chart.answers[start.answers()].first());
        if let Some(&answer) = asked.next() {
            let guard = quoted(&rule.chart.guards[guard_of(answer)]);
            return Err(Diagnostic::new(Kind::Name, format!("the start of this rule would ask the guard {guard}"))
                .at(text.name.span.clone())
                .with_help("a system starts without asking; wait in a state for a first event, and ask on that"));
        }
    }
    Ok(())
}

/// The facts come with an event. They are stale after a call, and belong to another event when a kept one is offered.
/// And a machine whose awaited step was blocked would take nothing else.
pub(super) fn check_facts(lowered: &Lowered<'_>, risks: &Risks, budget: &mut Budget) -> Result<(), Diagnostic> {
    let chart = match &lowered.model {
        Model::Single(chart) if risks.blockable.contains(&true) && (chart.defers || chart.has_calls()) => chart,
        Model::Single(_) | Model::Product(_) | Model::System(_) | Model::Gate(_) => return Ok(()),
    };
    budget.spend(8 * chart.size() + 2 * Budget::LOOKUP * chart.states.len())?;
    let traces = chart.shortest_traces();
    for state in traces.nearest_first().filter(|&state| chart.awaited(state).is_some()) {
        for step in chart.row(state) {
            let Some(risk) = risks.block(chart.proposals(step)) else { continue };
            let (when, fix) = if matches!(chart.sender(step.event), Sender::Call(_)) {
                ("after a call, when its facts are from before that call", "let the contract list the call")
            } else {
                (
                    "for a kept event, when its facts are those of another event",
                    "refuse the event in place of deferring it",
                )
            };
            let message = format!("the contract could block {} {when}", quoted(chart.action_name(risk.action)));
            let run = chart.letters(&[traces.steps_to(state), vec![*step]].concat());
            return Err(Diagnostic::new(Kind::Unsettled, message)
                .at(lowered.vocabulary.action_spans[risk.action.index()].clone())
                .with_trace(chart.spell(&run, budget)?)
                .with_help(format!("{fix}, or ask a guard in that step")));
        }
    }
    Ok(())
}
