//! What a call does to one instance, as `model/gate/step.rs` of the compiler has it.
//!
//! An instance's memory is words, which are zero at its start. A budget with a window has a [`Ring`]. Any other rule has one
//! word: a sum, a state, or for a property a time above two bits that say whether it is [`MARKED`] or [`USED`]. What has run
//! out may still be there.

use super::clock::NEVER;
use super::ring::{Entry, Ring};
use super::rules::{Logic, Relation, Rule};
use crate::__private::get_or;

/// The bits of a property's or a budget's input.
const X: u32 = 1;
const Y: u32 = 2;
const Z: u32 = 4;

/// A Y counts, an obligation is open, or what must eventually come has.
pub(super) const MARKED: u64 = 1;
/// An X has used the Y up, and `undone by` can give it back.
pub(super) const USED: u64 = 2;

/// What only the call and the program know.
pub(super) trait Circumstances {
    fn event(&self) -> u16;
    fn ask(&mut self, guard: usize) -> bool;
    /// Whether the `if` of a rule lets the call pass.
    fn excuses(&mut self, rule: &Rule) -> bool;
}

/// What a call is to one instance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    /// For a machine the mask of the mentions that it fits, and otherwise which of X, Y and Z it is.
    pub(super) input: u32,
    /// What it counts for in a budget, if it is an X.
    pub(super) amount: u32,
}

pub(super) struct Outcome {
    /// From when the instance permits the call.
    pub(super) permits_at: u64,
    /// What to [`write`]: the next word, or what a ring spends. If it refuses, that changes nothing.
    pub(super) change: u64,
}

#[inline]
pub(super) const fn mark(time: u64, kind: u64) -> u64 {
    time << 2 | kind
}

/// The time and the kind of a property's word.
#[inline]
pub(super) const fn unmark(word: u64) -> (u64, u64) {
    (word >> 2, word & 3)
}

/// When a word has run out, and is as good as the start.
#[inline]
pub(super) fn end(rule: &Rule, word: u64) -> u64 {
    if word == 0 { 0 } else { unmark(word).0.saturating_add(rule.lifetime()) }
}

#[inline]
pub(super) fn step(
    rule: &Rule,
    memory: &[u64],
    Reading { input, amount }: Reading,
    now: u64,
    circumstances: &mut impl Circumstances,
) -> Outcome {
    let word = get_or(memory, 0, 0);
    let permit = |change| Outcome { permits_at: 0, change };
    let refuse = |permits_at| Outcome { permits_at, change: word };
    match rule.logic {
        Logic::Property(relation) => {
            let end = end(rule, word);
            let word = if end <= now { 0 } else { word };
            if input & X != 0 && forbids(relation, word) && !circumstances.excuses(rule) {
                return refuse(if relation == Relation::After { end } else { NEVER });
            }
            permit(remembered(relation, word, input, if rule.window.is_some() { now } else { 0 }))
        }
        Logic::Total(_) if input & X == 0 => permit(0),
        Logic::Total(limit) => match word.saturating_add(amount.into()) {
            sum if sum <= limit.into() => permit(sum),
            _ => refuse(NEVER),
        },
        Logic::Ring(shape) => {
            let permits_at = Ring::new(memory, shape).has_room_at(amount, rule.lifetime());
            Outcome { permits_at, change: if permits_at <= now { amount.into() } else { 0 } }
        }
        Logic::Machine(machine) => {
            let letter = (circumstances.event(), input);
            let next = machine.next(machine.state(word).into(), letter, |guard| circumstances.ask(guard));
            next.map_or(refuse(NEVER), |state| permit(machine.word(state)))
        }
    }
}

#[inline]
fn forbids(relation: Relation, word: u64) -> bool {
    let is_marked = word & MARKED != 0;
    match relation {
        Relation::Requires | Relation::Undoable | Relation::Before | Relation::OnlyAfter => !is_marked,
        Relation::After => is_marked,
        Relation::Never => true,
        Relation::LeadsTo | Relation::Eventually => false,
    }
}

/// A call in several sets never permits itself, and forbids rather than permits.
#[inline]
fn remembered(relation: Relation, word: u64, input: u32, now: u64) -> u64 {
    use Relation::{After, Before, Eventually, LeadsTo, OnlyAfter, Requires, Undoable};
    let is = |role| input & role != 0;
    let (time, kind) = unmark(word);
    match relation {
        Undoable if is(X) && kind == MARKED => mark(time, USED),
        Requires | Undoable if is(X) => 0,
        OnlyAfter if is(Z) => 0,
        Requires | Undoable | Before | OnlyAfter | After if is(Y) => mark(now, MARKED),
        Undoable if is(Z) && kind == USED => mark(time, MARKED),
        After if is(Z) => 0,
        LeadsTo | Eventually if is(X) && (is(Y) || word == 0) => mark(now, MARKED),
        LeadsTo if is(Y) => 0,
        _ => word,
    }
}

#[inline]
pub(super) fn write(rule: &Rule, memory: &mut [u64], change: u64, now: u64) {
    if let Logic::Ring(shape) = rule.logic {
        if let Ok(amount @ 1..) = u32::try_from(change) {
            Ring::new(memory, shape).spend(Entry { time: now, amount }, rule.lifetime());
        }
    } else if let Some(word) = memory.first_mut() {
        *word = change;
    }
}

/// From when two memories mean the same, if no call comes.
#[inline]
pub(super) fn equal_at(rule: &Rule, one: &[u64], other: &[u64]) -> u64 {
    if let Logic::Ring(shape) = rule.logic {
        return Ring::new(one, shape).equals_at(&Ring::new(other, shape), rule.lifetime());
    }
    let [one, other] = [get_or(one, 0, 0), get_or(other, 0, 0)];
    if one == other { 0 } else { end(rule, one).max(end(rule, other)) }
}

/// Whether an instance means the same as its rule's rest, once each has had its change, if it has one.
#[inline]
pub(super) fn will_equal(
    rule: &Rule,
    (own, own_change): (&[u64], Option<u64>),
    (rest, rest_change): (&[u64], Option<u64>),
    now: u64,
) -> bool {
    if let Logic::Ring(_) = rule.logic {
        return own_change.unwrap_or(0) == rest_change.unwrap_or(0) && equal_at(rule, own, rest) <= now;
    }
    equal_at(rule, &[own_change.unwrap_or(get_or(own, 0, 0))], &[rest_change.unwrap_or(get_or(rest, 0, 0))]) <= now
}
