//! What a call does to one instance of a rule.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Call, GateRule, Logic, Reception, Relation, Value};
use crate::model::StateId;

/// A gate counts whole microseconds, so a window has run out this long after its last instant.
const TICK: Duration = Duration::from_micros(1);

/// What an instance remembers. A rule without a window has zero for every time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Memory {
    /// Nothing, as a property or a budget at its start.
    Clear,
    /// When the Y came that counts. For `leads to` it is the oldest X that is open, and for `eventually` it has come.
    Marked(Duration),
    /// The same, when an X has used it up and `undone by` can give it back.
    Used(Duration),
    /// When each amount was spent that still counts, the oldest first. None is zero, and it is never empty.
    Spent(VecDeque<(Duration, u64)>),
    /// The state of a machine.
    At(StateId),
}

/// What a call is to one instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The mask of the mentions that it fits. With none, the instance passes over it.
    pub fits: u32,
    /// What it counts for in a budget.
    pub amount: u64,
}

impl Memory {
    /// Its times, the oldest first.
    pub(crate) fn times_mut(&mut self) -> Vec<&mut Duration> {
        match self {
            Self::Clear | Self::At(_) => Vec::new(),
            Self::Marked(time) | Self::Used(time) => vec![time],
            Self::Spent(entries) => entries.iter_mut().map(|(time, _)| time).collect(),
        }
    }

    /// Forgets its oldest times, for as long as they have `run_out`.
    pub(crate) fn forget(&mut self, run_out: impl Fn(Duration) -> bool) {
        let is_empty = match self {
            Self::Clear | Self::At(_) => false,
            Self::Marked(time) | Self::Used(time) => run_out(*time),
            Self::Spent(entries) => {
                entries.drain(..entries.iter().take_while(|&&(time, _)| run_out(time)).count());
                entries.is_empty()
            }
        };
        if is_empty {
            *self = Self::Clear;
        }
    }

    pub(crate) fn spent(&self) -> u64 {
        let Self::Spent(entries) = self else { return 0 };
        entries.iter().fold(0, |sum, &(_, amount)| sum.saturating_add(amount))
    }
}

impl Reception {
    /// What `call` is to the instance of `key`. `None` is one that no call has named.
    ///
    /// # Errors
    /// The index of a guard that is needed, and that `ask` has no answer to.
    pub fn read(
        &self,
        call: &Call,
        key: Option<&[Value]>,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<Reading, usize> {
        let mut fits = 0;
        for (bit, mention) in self.mentions.iter().enumerate() {
            let is_for_it = mention.keys.as_ref().is_none_or(|arguments| {
                key.is_some_and(|key| arguments.iter().map(|&argument| &call.values[argument]).eq(key))
            });
            fits |= u32::from(is_for_it && mention.filter.holds(&call.values, ask)?) << bit;
        }
        let amount = match self.amount.map(|argument| &call.values[argument]) {
            _ if fits & self.roles[0] == 0 => 0,
            Some(Value::Number(amount)) => amount.unsigned_abs(),
            Some(Value::Text(_)) | None => 1,
        };
        Ok(Reading { fits, amount })
    }
}

impl GateRule {
    /// What an instance remembers before any call.
    #[must_use]
    pub fn start(&self) -> Memory {
        match &self.logic {
            Logic::Property { .. } | Logic::Budget { .. } => Memory::Clear,
            Logic::Machine { chart, .. } => Memory::At(chart.start),
        }
    }

    /// `memory` without what has run out by `now`. An obligation stays open.
    #[must_use]
    pub fn aged(&self, memory: &Memory, now: Duration) -> Memory {
        let mut memory = memory.clone();
        if let Some(window) = self.window().filter(|_| !self.is_obligation()) {
            memory.forget(|time| now.saturating_sub(time) > window);
        }
        memory
    }

    /// Moves an [aged](Self::aged) memory, and says whether the instance permits the call. If it does not, a property
    /// or a budget moves as an audit has it, and a machine stays.
    ///
    /// # Errors
    /// The index of a guard that is needed, and that `ask` has no answer to.
    pub fn step(
        &self,
        memory: &mut Memory,
        (reception, call, reading): (&Reception, &Call, Reading),
        now: Duration,
        ask: &mut dyn FnMut(usize) -> Option<bool>,
    ) -> Result<bool, usize> {
        let now = if self.window().is_some() { now } else { Duration::ZERO };
        let [x, y, z] = reception.roles.map(|role| role & reading.fits != 0);
        match (&self.logic, &mut *memory) {
            _ if reading.fits == 0 => Ok(true),
            (Logic::Property { relation, .. }, _) => {
                let is_marked = matches!(memory, Memory::Marked(_));
                let forbids = match relation {
                    Relation::Requires | Relation::Before | Relation::OnlyAfter => !is_marked,
                    Relation::After => is_marked,
                    Relation::Never | Relation::OnlyIf => true,
                    Relation::LeadsTo | Relation::Eventually => false,
                };
                let permits = !(x && forbids) || reception.excuse.holds(&call.values, ask)?;
                *memory = self.remembered(*relation, memory, [x, y, z], now);
                Ok(permits)
            }
            (Logic::Budget { limit, within }, _) if x => {
                let permits = memory.spent().saturating_add(reading.amount) <= *limit;
                match memory {
                    _ if reading.amount == 0 => {}
                    Memory::Spent(entries) if within.is_some() => entries.push_back((now, reading.amount)),
                    _ => *memory = Memory::Spent([(now, memory.spent().saturating_add(reading.amount))].into()),
                }
                Ok(permits)
            }
            (Logic::Budget { .. }, _) => {
                *memory = Memory::Clear;
                Ok(true)
            }
            (Logic::Machine { chart, guards }, Memory::At(state)) => {
                let Ok(letter) = reception.letters.binary_search_by_key(&reading.fits, |&(mask, _)| mask) else {
                    return Ok(false);
                };
                let step = chart.pick(*state, reception.letters[letter].1, &mut |own| ask(guards[own]));
                Ok(step.map_err(|own| guards[own])?.map(|step| *state = step.target).is_some())
            }
            (Logic::Machine { .. }, _) => Ok(false),
        }
    }

    /// A call in several sets never permits itself, and forbids rather than permits.
    fn remembered(&self, relation: Relation, memory: &Memory, [x, y, z]: [bool; 3], now: Duration) -> Memory {
        let can_be_undone = || self.receptions.iter().any(|reception| reception.roles[2] != 0);
        match (relation, memory) {
            (Relation::Requires, Memory::Marked(time)) if x && can_be_undone() => Memory::Used(*time),
            (Relation::Requires, _) if x => Memory::Clear,
            (Relation::OnlyAfter, _) if z => Memory::Clear,
            (Relation::Requires | Relation::Before | Relation::OnlyAfter | Relation::After, _) if y => {
                Memory::Marked(now)
            }
            (Relation::Requires, Memory::Used(time)) if z => Memory::Marked(*time),
            (Relation::After, _) if z => Memory::Clear,
            (Relation::LeadsTo | Relation::Eventually, _) if x && (y || *memory == Memory::Clear) => {
                Memory::Marked(now)
            }
            (Relation::LeadsTo, _) if y => Memory::Clear,
            _ => memory.clone(),
        }
    }

    /// When an instance that refuses a call with this [aged](Self::aged) memory permits it, if waiting is enough.
    #[must_use]
    pub fn retry_at(&self, memory: &Memory, amount: u64) -> Option<Duration> {
        let last = match (&self.logic, memory) {
            (Logic::Property { relation: Relation::After, .. }, Memory::Marked(time)) => *time,
            (Logic::Budget { limit, .. }, Memory::Spent(entries)) => {
                let mut room = Some(limit.checked_sub(amount)?);
                let does_not_fit = |&&(_, spent): &&(Duration, u64)| {
                    room = room.and_then(|room| room.checked_sub(spent));
                    room.is_none()
                };
                entries.iter().rev().find(does_not_fit)?.0
            }
            _ => return None,
        };
        last.checked_add(self.window()?)?.checked_add(TICK)
    }
}
