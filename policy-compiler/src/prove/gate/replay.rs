//! Replays a run that a search has found on the whole gate.

use std::time::Duration;

use super::{Instance, Question, Sight, TimedCall};
use crate::model::answers::{answer, answer_to};
use crate::model::gate::{Gate, GateState, Objection};
use crate::settings::{Budget, Budgeted};

pub(super) enum Replayed<'a> {
    /// It may have waited for a window, and have answers for more guards.
    Real(Vec<TimedCall>),
    /// By these, which the search did not follow. Without any, it follows a budget too roughly.
    RefusedBy(Vec<Instance<'a>>),
}

pub(super) fn replay<'a>(
    gate: &'a Gate,
    question: Question<'_>,
    mut run: Vec<TimedCall>,
    followed: &[Instance<'_>],
    budget: &mut Budget,
) -> Budgeted<Replayed<'a>> {
    let observer = question.observer;
    let mut state = GateState::default();
    let mut memory = observer.start();
    let mut is_seen = false;
    let mut delay = Duration::ZERO;
    let length = run.len();
    for (at, TimedCall { call, answers, time }) in run.iter_mut().enumerate() {
        budget.spend(Budget::LOOKUP * (20 + length) * (1 + gate.receivers[call.event.index()].len()))?;
        let ask = &mut |guard| {
            answers.extend(answer_to(guard, answers).is_none().then(|| answer(guard, true)));
            answer_to(guard, answers)
        };
        state.wait_until(time.saturating_add(delay));
        let mut judgement = state.judge(gate, call, ask).unwrap_or_default();
        if !judgement.objections.is_empty() && (at + 1 < length || question.is_permitted) {
            let is_new =
                |it: &&Objection| followed.iter().all(|own| (own.number, &own.key) != (Some(it.rule), &it.key));
            let instance =
                |it: &Objection| Instance { rule: &gate.rules[it.rule], number: Some(it.rule), key: it.key.clone() };
            let refusers: Vec<Instance<'a>> = judgement.objections.iter().filter(is_new).map(instance).collect();
            let retry =
                judgement.objections.iter().try_fold(Duration::ZERO, |latest, it| Some(latest.max(it.retry_at?)));
            let Some(retry) = retry.filter(|_| refusers.is_empty()) else { return Ok(Replayed::RefusedBy(refusers)) };
            delay = retry.saturating_sub(*time);
            state.wait_until(retry);
            judgement = state.judge(gate, call, ask).unwrap_or_default();
            if !judgement.objections.is_empty() {
                return Ok(Replayed::RefusedBy(Vec::new()));
            }
        }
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
    Ok(if is_seen { Replayed::Real(run) } else { Replayed::RefusedBy(Vec::new()) })
}
