//! Replays a run that a search has found on the whole gate.

use std::time::Duration;

use super::{Instance, Question, Sight, TimedCall};
use crate::model::answers::{answer, answer_to};
use crate::model::gate::{Gate, GateState, Objection};
use crate::settings::{Budget, Budgeted};

/// It gives nothing if the run is real. That may then wait longer for a window, and have answers for more guards.
///
/// Otherwise it gives the instances that refuse a call and are not `followed`. There are none if the search has followed a
/// budget too roughly.
pub(super) fn replay<'a>(
    gate: &'a Gate,
    question: Question<'_>,
    run: &mut [TimedCall],
    followed: &[Instance<'_>],
    budget: &mut Budget,
) -> Budgeted<Option<Vec<Instance<'a>>>> {
    let observer = question.observer;
    let mut state = GateState::default();
    let mut memory = observer.start();
    let mut objections: Vec<Objection> = Vec::new();
    let mut is_seen = false;
    let mut delay = Duration::ZERO;
    let length = run.len();
    let is_followed = |it: &Objection| followed.iter().any(|own| (own.number, &own.key) == (Some(it.rule), &it.key));
    for (at, TimedCall { call, answers, time }) in run.iter_mut().enumerate() {
        budget.spend(Budget::LOOKUP * (20 + length) * (1 + gate.receivers[call.event.index()].len()))?;
        let ask = &mut |guard| {
            answers.extend(answer_to(guard, answers).is_none().then(|| answer(guard, true)));
            answer_to(guard, answers)
        };
        state.wait_until(time.saturating_add(delay));
        let mut judgement = state.judge(gate, call, ask).unwrap_or_default();
        if at + 1 < length || question.is_permitted {
            let known = judgement.objections.iter().filter(|it| is_followed(it));
            if let Some(retry) = known.filter_map(|it| it.retry_at).max() {
                delay = retry.saturating_sub(*time);
                state.wait_until(retry);
                judgement = state.judge(gate, call, ask).unwrap_or_default();
            }
            objections.append(&mut judgement.objections);
        }
        // The replay goes on as if all had permitted it, for the instance that settles the question may refuse only late.
        state.apply(gate, judgement);
        *time = state.now();
        let Some(reception) = observer.reception(call.event) else { continue };
        let reading = reception.read(call, followed[0].key.as_deref(), ask).unwrap_or_default();
        memory = observer.aged(&memory, *time);
        let permits = observer.step(&mut memory, (reception, call, reading), *time, ask) == Ok(true);
        is_seen = match question.sight {
            Sight::Refuses => !permits,
            Sight::Fits(_) => true,
            Sight::Permits => permits,
        };
    }
    let is_real = is_seen && objections.is_empty();
    let instance = |it: Objection| Instance { rule: &gate.rules[it.rule], number: Some(it.rule), key: it.key };
    Ok((!is_real).then(|| objections.into_iter().filter(|it| !is_followed(it)).map(instance).collect()))
}
