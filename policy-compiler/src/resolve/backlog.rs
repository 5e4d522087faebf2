//! Checks what can be seen of a statechart's calls and `defer` lines without running it.

use std::collections::{BTreeMap, BTreeSet};

use super::vocabulary::Vocabulary;
use crate::diagnostic::text::{nearest, quoted, spelled};
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::statechart::hierarchy::Deferral;
use crate::settings::Budget;
use crate::syntax::name::Name;
use crate::syntax::statechart::{CallText, DeferText, EffectText, StatechartText, TriggerText};

fn name_error(name: &Name, message: String, help: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Kind::Name, message).at(name.span.clone()).with_help(help)
}

/// Each call handles all the outcomes that any call of its name has, whatever the conditions.
pub(super) fn check_calls(
    text: &StatechartText,
    vocabulary: &Vocabulary,
    budget: &mut Budget,
) -> Result<(), Diagnostic> {
    if !vocabulary.has_calls() {
        return Ok(());
    }
    let mut outcomes: BTreeMap<&str, BTreeMap<&str, &Name>> = BTreeMap::new();
    for call in text.calls() {
        let known = outcomes.entry(&call.name.text).or_default();
        for outcome in call.outcomes() {
            known.entry(&outcome.text).or_insert(outcome);
        }
    }
    for call in text.calls() {
        let all = &outcomes[call.name.text.as_str()];
        budget.spend(4 * Budget::LOOKUP * all.len())?;
        check_call(call, all)?;
    }
    for effect in text.effects() {
        let EffectText::Act(name) = effect else { continue };
        if let Some(call) = outcomes.get(name.text.as_str()).and_then(|_| text.calls().find(|it| it.name == *name)) {
            let message = format!("{} is a call, so its outcome must be handled here too", quoted(&name.text));
            let help = "write `call` with a row for each outcome, or give this action another name";
            return Err(name_error(name, message, help).labelled(call.name.span.clone(), "the call"));
        }
    }
    Ok(())
}

fn check_call(call: &CallText, all: &BTreeMap<&str, &Name>) -> Result<(), Diagnostic> {
    let own_name = |outcome: &'_ Name| outcome.text[call.name.text.len() + 1..].to_owned();
    let mut handled: BTreeMap<&str, &Name> = BTreeMap::new();
    for outcome in call.outcomes() {
        if let Some(first) = handled.insert(&outcome.text, outcome) {
            let message = format!("this call has two rows for the outcome {}", quoted(&own_name(outcome)));
            return Err(name_error(outcome, message, "join them with `else`").labelled(first.span.clone(), "the first"));
        }
    }
    if let Some(&missing) = all.values().find(|outcome| !handled.contains_key(outcome.text.as_str())) {
        let own = own_name(missing);
        let others: Vec<String> = handled.values().map(|&outcome| own_name(outcome)).collect();
        let help = match nearest(&own, others.iter().map(String::as_str)) {
            Some(meant) => format!("if it is the same as {}, spell it alike; if not, add a row for it", quoted(meant)),
            None => format!("add a row `on {}`; one that does nothing is enough", spelled(&own)),
        };
        let message = format!("this call of {} does not handle the outcome {}", quoted(&call.name.text), quoted(&own));
        return Err(name_error(&call.name, message, help).labelled(missing.span.clone(), "another call of it has that"));
    }
    for row in &call.rows {
        if let (Some(condition), TriggerText::Outcomes(names)) =
            (row.branches.last().and_then(|it| it.condition.as_ref()), &row.trigger)
        {
            let message = format!("the outcome {} is not handled when this is false", quoted(&own_name(&names[0])));
            return Err(Diagnostic::new(Kind::Name, message).at(condition.span.clone()).with_help(
                "the call has happened by then, so it cannot be refused; end the row with an `else` that has no `if`",
            ));
        }
    }
    Ok(())
}

/// What each node defers.
pub(super) fn deferrals(
    text: &StatechartText,
    vocabulary: &Vocabulary,
    budget: &mut Budget,
) -> Result<Vec<Vec<Deferral>>, Diagnostic> {
    if text.defers().next().is_none() {
        return Ok(Vec::new());
    }
    let raised = text
        .effects()
        .into_iter()
        .filter_map(|it| if let EffectText::Raise(name) = it { Some(&*name.text) } else { None });
    let raised: BTreeSet<&str> = raised.collect();
    let mut takers: BTreeMap<&str, Vec<(usize, &Name)>> = BTreeMap::new();
    for (state, row) in text.rows() {
        let TriggerText::On { events, .. } = &row.trigger else { continue };
        for event in events {
            takers.entry(&event.text).or_default().push((state, event));
        }
    }
    let mut all = Vec::new();
    for (state, node) in text.nodes.iter().enumerate() {
        let mut own = BTreeMap::new();
        for DeferText { event: name, offer, capacity } in &node.defers {
            let event = vocabulary.event(name);
            let quoted_event = quoted(&name.text);
            if raised.contains(name.text.as_str()) || vocabulary.is_timer(event) {
                let message =
                    format!("only an event from outside can be deferred, and {quoted_event} is raised or a timer's");
                return Err(name_error(
                    name,
                    message,
                    "set a variable when it comes, and test that in an `always` row",
                ));
            }
            let rows = takers.get(name.text.as_str()).map_or(&[][..], Vec::as_slice);
            budget.spend(Budget::LOOKUP + 4 * rows.len())?;
            if let Some((_, taker)) = rows.iter().find(|(taker, _)| (state..node.end).contains(taker)) {
                let message =
                    format!("this row is never taken, for state {} defers {quoted_event}", quoted(&node.name.text));
                let help = "remove the row, or move the `defer` to the states that do not take the event";
                return Err(name_error(taker, message, help).labelled(name.span.clone(), "deferred here"));
            }
            let deferral =
                Deferral { event, offer: vocabulary.event(offer), capacity: *capacity, span: name.span.clone() };
            if let Some(first) = own.insert(event, deferral) {
                let error = name_error(name, format!("this state defers {quoted_event} twice"), "keep one");
                return Err(error.labelled(first.span, "the first"));
            }
        }
        all.push(own.into_values().collect());
    }
    Ok(all)
}
