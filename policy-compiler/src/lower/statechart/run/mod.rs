//! Takes one step of a statechart, as SCXML's Appendix D does: the event, and then `always` rows and
//! raised events until nothing is left, or until a call waits for its outcome.

mod follow_ups;
mod hazards;
mod microstep;
mod select;

use std::rc::Rc;

use thiserror::Error;

use self::hazards::Hazards;
use self::select::{Choice, Stimulus};
use super::backlog::Backlog;
use super::journal::Journal;
use super::layout::Layout;
use super::plan::Plan;
use crate::diagnostic::{Diagnostic, Kind};
use crate::model::answers::{Answer, answer};
use crate::model::condition::Condition;
use crate::model::statechart::hierarchy::Hierarchy;
use crate::model::{Alphabet, EventId, Sender};
use crate::search::bits::Bits;
use crate::search::interner::Interner;
use crate::settings::{Budget, Budgeted, OutOfBudget};
use crate::syntax::name::Span;

/// The most rounds of rows that one step may take, and the most raised events that may wait.
const MAX_ROUNDS: usize = 1000;
/// The most comparisons and assignments of one step. Each is generated code.
const MAX_OPS: usize = 4000;
/// Looking for a loop costs more than most steps do, so it begins after this many rounds.
const UNSUSPECTED_ROUNDS: usize = 32;

/// Why a step could not be taken to its end.
#[derive(Debug, Error)]
pub(super) enum Halt {
    #[error(transparent)]
    Mistake(#[from] Diagnostic),
    #[error(transparent)]
    OutOfBudget(#[from] OutOfBudget),
}

pub(super) struct Interpreter<'a> {
    layout: &'a Layout<'a>,
    hierarchy: &'a Hierarchy,
    alphabet: &'a Alphabet,
    pub(super) budget: &'a mut Budget,
    pub(super) journal: Journal,
    /// Those that the step was given, then those that it took to be no.
    pub(super) answers: Vec<Answer>,
    /// How many of `answers` the step has asked for.
    asked: usize,
    /// The index of the reason for a refusal.
    pub(super) reason: Option<usize>,
    /// The timer whose step this is.
    fired: Option<usize>,
    /// With the entries of owners among them, numbered as in `List::tasks`.
    pub(super) actions: Vec<usize>,
    /// Sorted, once the step has ended.
    pub(super) started: Vec<usize>,
    /// The numbers of the branches that the step has taken.
    pub(super) taken: Vec<usize>,
    backlog: Backlog,
    chosen: Vec<Choice<'a>>,
    /// For each branch that consults no history, its plan.
    plans: Vec<Option<Rc<Plan>>>,
    /// For each node, the last selection that looked at it.
    visited: Box<[usize]>,
    selections: usize,
    leaving: Vec<usize>,
    /// For each node, whether any step has entered it.
    pub(super) entered: Box<[bool]>,
    pub(super) hazards: Hazards,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(layout: &'a Layout<'a>, alphabet: &'a Alphabet, budget: &'a mut Budget) -> Self {
        let hierarchy = layout.hierarchy;
        let values = vec![0; hierarchy.variables.len()];
        Self {
            layout,
            hierarchy,
            alphabet,
            budget,
            journal: Journal::new(Bits::new(layout.bit_count), values),
            answers: Vec::new(),
            asked: 0,
            reason: None,
            fired: None,
            actions: Vec::new(),
            started: Vec::new(),
            taken: Vec::new(),
            backlog: Backlog::default(),
            chosen: Vec::new(),
            plans: vec![None; hierarchy.branch_count],
            visited: vec![0; hierarchy.nodes.len()].into(),
            selections: 0,
            leaving: Vec::new(),
            entered: vec![false; hierarchy.nodes.len()].into(),
            hazards: Hazards::new(hierarchy),
        }
    }

    /// Starts with these values of the variables, and with `answers`.
    pub(super) fn start(&mut self, values: &[i64]) -> Result<(), Halt> {
        let root = &self.hierarchy.nodes[0];
        self.journal.bits.words.fill(0);
        self.journal.bits.insert(0);
        self.journal.values.copy_from_slice(values);
        self.backlog = Backlog::default();
        self.clear();
        self.carry_out(&root.entry)?;
        self.carry_out(&root.start.effects)?;
        self.enter(&Plan::new(self.hierarchy, 0, &root.start.targets, &|_| Vec::new()))?;
        self.settle()
    }

    /// Goes to the configuration of this key, with these values of the variables.
    pub(super) fn load(&mut self, key: &[usize], values: &[i64]) {
        let (words, backlog) = key.split_at(self.journal.bits.words.len());
        self.journal.bits.words.copy_from_slice(words);
        self.journal.values.copy_from_slice(values);
        self.backlog = Backlog::read(backlog);
    }

    /// That of the configuration where it is.
    pub(super) fn key(&self) -> Vec<usize> {
        let mut key = self.journal.bits.words.to_vec();
        self.backlog.write(&mut key);
        key
    }

    fn clear(&mut self) {
        self.journal.entries.clear();
        self.actions.clear();
        self.started.clear();
        self.taken.clear();
        self.asked = 0;
        self.fired = None;
        self.reason = None;
    }

    /// Whether `event` is handled, from where it is and with `answers`. The event must be one that is awaited, or
    /// else any but an outcome or an offer.
    pub(super) fn step(&mut self, event: EventId) -> Result<bool, Halt> {
        self.clear();
        let is_handled = match self.alphabet.sender(event) {
            Sender::Program => match self.layout.capacity(event, &self.journal.bits) {
                Some(capacity) => return Ok(self.keep(event, capacity)),
                None => self.take(event)?,
            },
            Sender::Timer => self.fire(event)?,
            Sender::Call(_) => self.take_outcome(event)?,
            Sender::Queue(kept) => self.offer(kept)?,
        };
        if is_handled {
            self.settle()?;
        }
        Ok(is_handled)
    }

    /// Whether rows take an event from outside.
    fn take(&mut self, event: EventId) -> Result<bool, Halt> {
        if !self.select(Stimulus { channel: event.index(), is_from_outside: true, timer: None })? {
            return Ok(false);
        }
        self.note_overridden_refusals(event);
        self.microstep().map(|()| true)
    }

    /// Whether a timer with this event runs.
    fn fire(&mut self, event: EventId) -> Result<bool, Halt> {
        let timers = &self.layout.timers[event.index()];
        self.budget.spend(4 * timers.len())?;
        self.fired = timers.iter().copied().find(|&timer| self.journal.bits.has(self.layout.timer_bit(timer)));
        let Some(timer) = self.fired else { return Ok(false) };
        if !self.hierarchy.timers[timer].repeats {
            self.journal.bits.remove(self.layout.timer_bit(timer));
        }
        if self.select(Stimulus { channel: event.index(), is_from_outside: true, timer: self.fired })? {
            self.microstep()?;
        }
        Ok(true)
    }

    fn settle(&mut self) -> Result<(), Halt> {
        let mut rounds = 0;
        let mut seen = None;
        while self.backlog.calls.is_empty() && !self.layout.has_ended(&self.journal.bits) {
            if !self.select(Stimulus { channel: self.layout.always(), is_from_outside: false, timer: None })? {
                let Some(channel) = self.backlog.raised.pop_front() else { break };
                if !self.select(Stimulus { channel, is_from_outside: false, timer: None })? {
                    continue;
                }
            }
            let row = self.chosen[0].row.span.clone();
            self.microstep()?;
            rounds += 1;
            if rounds > UNSUSPECTED_ROUNDS && self.repeats_itself(seen.get_or_insert_with(Interner::new))? {
                return Err(Diagnostic::new(Kind::Unsettled, "a step never settles: it takes this row again and again")
                    .at(row)
                    .with_help("`always` rows and raised events must come to an end; add a condition, or a `goto` that leaves the loop").into());
            }
            if rounds > MAX_ROUNDS || self.backlog.raised.len() > MAX_ROUNDS || self.journal.entries.len() > MAX_OPS {
                return Err(Diagnostic::new(
                    Kind::Unsettled,
                    "a step does not settle within 1,000 rows and 4,000 comparisons and assignments",
                )
                .at(row)
                .with_help("`always` rows and raised events must soon come to an end; work the value out in one `set`")
                .into());
            }
        }
        self.end_step()?;
        self.forget_dead_histories()?;
        if !self.started.is_empty() {
            self.started.retain(|&timer| self.journal.bits.has(self.layout.timer_bit(timer)));
            self.started.sort_unstable();
            self.started.dedup();
        }
        Ok(())
    }

    fn repeats_itself(&mut self, seen: &mut Interner) -> Budgeted<bool> {
        let mut place = self.journal.bits.words.to_vec();
        place.extend(
            self.hierarchy
                .variables
                .iter()
                .zip(&self.journal.values)
                .map(|(variable, &value)| variable.offset_of(value)),
        );
        place.extend(self.backlog.raised.iter().copied());
        self.budget.spend(3 * Budget::LOOKUP + 6 * place.len())?;
        let before = seen.len();
        Ok(seen.intern(&place) < before)
    }

    fn forget_dead_histories(&mut self) -> Budgeted<()> {
        let layout = self.layout;
        let bits = &mut self.journal.bits;
        if layout.memories.is_empty() {
            return Ok(());
        }
        self.budget.spend(layout.memories.len() * (Budget::LOOKUP + self.hierarchy.nodes.len() / 32))?;
        let has_ended = layout.has_ended(bits);
        for memory in &layout.memories {
            let is_inside = bits.has(self.hierarchy.nodes[memory.history].parent);
            let is_useful = if is_inside {
                memory.is_used_inside
            } else {
                bits.next_shared(&memory.wanted_by, 0, self.hierarchy.nodes.len()).is_some()
            };
            if has_ended || !is_useful {
                layout.forget(memory.history, bits);
            }
        }
        Ok(())
    }

    /// Asks guards only if the states and the variables do not decide.
    fn holds(&mut self, condition: &Condition, place: &Span) -> Result<bool, Halt> {
        let cost = 12 * condition.size();
        self.budget.spend(cost)?;
        let first = match condition.evaluate(&mut self.journal, &[]) {
            Ok(holds) => return Ok(holds),
            Err(guard) => guard,
        };
        self.note_stale_guard(first, place);
        loop {
            self.budget.spend(cost + condition.size() * self.asked)?;
            let guard = match condition.evaluate(&mut self.journal, &self.answers[..self.asked]) {
                Ok(holds) => return Ok(holds),
                Err(guard) => guard,
            };
            if self.asked == self.answers.len() {
                self.answers.push(answer(guard, false));
            }
            self.journal.asked(guard, self.answers[self.asked] == answer(guard, true));
            self.asked += 1;
        }
    }
}
