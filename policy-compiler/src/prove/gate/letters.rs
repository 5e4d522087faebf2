//! The calls that a search tries: one for each way in which a call can appear to the instances that it follows.

use std::collections::{BTreeMap, BTreeSet};

use super::{GateProver, Instance, Scenario};
use crate::model::EventId;
use crate::model::answers::{Answer, answer_to};
use crate::model::gate::samples::{Choice, Looks};
use crate::model::gate::{Call, Logic, Reading};
use crate::settings::{Budget, Budgeted};

pub(super) struct Letter {
    pub(super) call: Call,
    pub(super) answers: Vec<Answer>,
    /// For each instance.
    pub(super) readings: Vec<Reading>,
}

impl GateProver<'_> {
    /// Those of every event that an instance mentions and the gate can permit.
    pub(super) fn letters(
        &self,
        scenario: &Scenario,
        followed: &[Instance<'_>],
        budget: &mut Budget,
    ) -> Budgeted<Vec<Letter>> {
        let events: BTreeSet<EventId> = followed.iter().flat_map(|it| &it.rule.receptions).map(|it| it.event).collect();
        let mut letters = Vec::new();
        for event in events.into_iter().filter(|&event| !self.gate.is_stray(event)) {
            letters.extend(self.letters_of(event, Choice { fixed: &[], ..scenario.choice() }, followed, budget)?);
        }
        letters.retain(|letter| letter.readings.iter().any(|reading| reading.fits != 0));
        Ok(letters)
    }

    /// Of two calls that differ only in their amounts, one that spends no less of any budget is left out.
    pub(super) fn letters_of(
        &self,
        event: EventId,
        choice: Choice<'_>,
        followed: &[Instance<'_>],
        budget: &mut Budget,
    ) -> Budgeted<Vec<Letter>> {
        let mut looks = Looks::default();
        let mut asked_by_machines = Vec::new();
        for Instance { rule, key, .. } in followed {
            let guards = if let Logic::Machine { guards, .. } = &rule.logic { &guards[..] } else { &[] };
            if let Some(reception) = rule.reception(event) {
                looks.add(reception, key.as_deref(), guards);
                asked_by_machines.extend(guards);
            }
        }
        let mut letters: Vec<Letter> = Vec::new();
        let mut alike: BTreeMap<Vec<u64>, Vec<usize>> = BTreeMap::new();
        self.samples.each_call((event, &looks), choice, budget, &mut |call, answers| {
            let ask = &mut |guard| answer_to(guard, answers);
            let mut appearance: Vec<u64> =
                asked_by_machines.iter().map(|&guard| u64::from(ask(guard) == Some(true))).collect();
            let mut readings = Vec::new();
            for Instance { rule, key, .. } in followed {
                let reception = rule.reception(event);
                let reading = reception.and_then(|it| it.read(call, key.as_deref(), ask).ok()).unwrap_or_default();
                let is_excused = reception.is_some_and(|it| it.excuse.holds(&call.values, ask) == Ok(true));
                appearance.push(u64::from(reading.fits) << 1 | u64::from(is_excused));
                readings.push(reading);
            }
            let known = alike.entry(appearance).or_default();
            let spends_no_more =
                |&other: &usize| letters[other].readings.iter().zip(&readings).all(|(a, b)| a.amount <= b.amount);
            if !known.iter().any(spends_no_more) {
                known.push(letters.len());
                letters.push(Letter { call: call.clone(), answers: answers.to_vec(), readings });
            }
            false
        })?;
        Ok(letters)
    }
}
