//! Keeps one machine for each key, and hands each row to its stepper. Memory grows with the keys, not the rows.

use foldhash::HashMap;
use policy_compiler::text::nearest;
use policy_compiler::{EventId, Model};
use policy_log::{Ending, Row, text};

use super::decision::Decision;
use super::stepper::Stepper;
use crate::exit::Result;
use crate::loading::Policy;
use crate::log::Log;
use crate::machines::Machines;
use crate::output::Output;
use crate::timers::Timers;

/// How many refusals the summary repeats.
const FIRST_REFUSALS: usize = 10;

/// The state after a row, and the row's event unless the policy lacks it.
pub(super) type Step<State> = (State, Option<EventId>);

pub(super) struct Replay<'a, S: Stepper<'a>> {
    pub stepper: S,
    pub log: &'a Log<'a>,
    pub unknown: u64,
    pub first_refusals: Vec<Decision<'a>>,
    /// How many of the handled events are timers that the log's clock fired.
    pub fired: u64,
    /// `None` if the policy has no timer.
    pub timers: Option<Timers<'a>>,
    pub model: &'a Model,
    events: HashMap<&'a [u8], EventId>,
    /// A log without keys has one machine, under the empty key.
    pub machines: Machines<S::State>,
}

impl<'a, S: Stepper<'a>> Replay<'a, S> {
    pub(super) fn new(stepper: S, policy: &'a Policy, log: &'a Log<'a>) -> Self {
        let model = &policy.lock.model;
        let events = model.events().map(|event| (model.event_name(event).as_bytes(), event)).collect();
        Self {
            stepper,
            log,
            unknown: 0,
            fired: 0,
            timers: Timers::new(model.charts(), policy.locked_schedule(), log),
            first_refusals: Vec::new(),
            model,
            events,
            machines: Machines::new(),
        }
    }

    /// Makes the steps of these rows faster.
    pub(super) fn prepare(&self, rows: &[Row<'_>]) {
        self.machines.prefetch(rows.iter().map(|row| row.key));
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for each row, and is otherwise left as a call")]
    pub(super) fn step(&mut self, row: &Row<'_>) -> Result<Step<S::State>> {
        let state = self.machines.state(row.key, || {
            text(row.key)?;
            self.stepper.begin(Some(text(row.state)?).filter(|name| !name.is_empty()))
        })?;
        let event = self.events.get(row.event).copied();
        let is_handled = if let Some(event) = event {
            self.stepper.step(state, event, row)?
        } else {
            text(row.event)?;
            self.unknown += 1;
            false
        };
        let step = (*state, event);
        if self.first_refusals.len() < FIRST_REFUSALS && !is_handled {
            self.note_refusal(row, step);
        }
        Ok(step)
    }

    /// Takes the step of a row in a policy with timers. Those that are due fire first, and `output` gets each decision.
    pub(super) fn step_in_time(&mut self, row: &Row<'_>, mut output: Option<&mut Output>) -> Result<()> {
        if let (None, Some(timers)) = (self.machines.get(row.key), &mut self.timers) {
            timers.begin(row);
        }
        self.fire_timers(row, output.as_deref_mut())?;
        self.step_with_timers(row, output)
    }

    /// Begins the cases that have no row, and fires the timers that are due when the log ends.
    pub(super) fn finish(&mut self, ending: &Ending, mut output: Option<&mut Output>) -> Result<()> {
        for case in &ending.empty_cases {
            self.machines.state(&case.key, || self.stepper.begin(None))?;
        }
        if ending.time.is_some() && self.timers.is_some() {
            let keys: Vec<Vec<u8>> = self.machines.in_order().map(|(key, _)| key.to_vec()).collect();
            for key in &keys {
                self.fire_timers(&Row::moment(key, ending.time.as_ref()), output.as_deref_mut())?;
            }
        }
        Ok(())
    }

    fn fire_timers(&mut self, row: &Row<'_>, mut output: Option<&mut Output>) -> Result<()> {
        while let Some(timers) = &mut self.timers
            && let Some((event, time)) = timers.next_due(row).map_err(|failure| self.log.blame(row, failure))?
        {
            self.fired += 1;
            self.step_with_timers(&row.implied(event, &time), output.as_deref_mut())?;
        }
        Ok(())
    }

    fn step_with_timers(&mut self, row: &Row<'_>, output: Option<&mut Output>) -> Result<()> {
        let step = self.step(row).map_err(|failure| self.log.blame(row, failure))?;
        if let ((state, Some(event)), Some(timers)) = (step, &mut self.timers) {
            self.stepper.move_timers(state, event, row, timers);
        }
        output.map_or(Ok(()), |output| output.write(&self.decision(row, step)))
    }

    #[cold]
    fn note_refusal(&mut self, row: &Row<'_>, step: Step<S::State>) {
        self.first_refusals.push(self.decision(row, step));
    }

    /// Of the step that was just taken.
    pub(super) fn decision(&self, row: &Row<'_>, (state, event): Step<S::State>) -> Decision<'a> {
        let names = self.model.events().map(|event| self.model.event_name(event));
        let nearest = || nearest(&String::from_utf8_lossy(row.event), names);
        let suggestion = if event.is_none() { nearest() } else { None };
        Decision::new(self.log, row, self.stepper.outcome(state, event, row), event.is_some(), suggestion)
    }

    pub(super) fn machine_count(&self) -> u64 {
        self.machines.count() as u64
    }

    /// The state of the one machine of a log without keys, once it has had a row.
    pub(super) fn unkeyed_state(&self) -> Option<S::State> {
        self.machines.get(&[])
    }
}
