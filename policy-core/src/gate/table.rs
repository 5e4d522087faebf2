//! Where instances live: a chained hash table inside the caller's slots.
//!
//! Each slot is a bucket and, apart from that, room for one key's instances of a group of rules, so all slots can be used. They are
//! numbered from 1, and 0 is none. A key needs one only while an instance differs from its rule's *rest*, the memory of every key
//! that has no slot. One that a step makes needless is freed at once. One that time makes needless stays until its room is needed.

use super::clock::NEVER;
use super::definition::{Array, Definition, members};
use super::key::{Key, are_equal, hash};
use super::memory::equal_at;
use super::plan::Probe;
use super::rules::Rule;

/// Room for one value of a key: for its instance of a rule, or of a few rules that have the same keys.
#[derive(Clone, Copy, Debug)]
// In this order, what a look-up reads is next to the first word of the memory.
#[repr(C)]
pub struct Slot<P: Definition> {
    /// The first slot of the bucket that has this one's number.
    head: u32,
    /// The next in this key's bucket, or among the free ones.
    next: u32,
    /// That of the key and the group.
    hash: u32,
    /// One more than the index of the group, or 0 while it is free.
    owner: u16,
    key: P::KeyBytes,
    memory: P::Words,
}

impl<P: Definition> Slot<P> {
    /// One to fill an array with. All its bytes are zero.
    pub const EMPTY: Self =
        Self { head: 0, next: 0, hash: 0, owner: 0, key: P::KeyBytes::ZERO, memory: P::Words::ZERO };
}

impl<P: Definition> Default for Slot<P> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// Memory for a gate's instances: an array of slots, a `Vec`, a boxed slice, or a mutable reference to any of them.
pub trait Slots<P: Definition>: AsRef<[Slot<P>]> + AsMut<[Slot<P>]> {}

impl<P: Definition, S: AsRef<[Slot<P>]> + AsMut<[Slot<P>]>> Slots<P> for S {}

/// One of those that a slot holds.
pub(super) struct Instance<'a, P: Definition> {
    pub(super) slot: u32,
    /// Its rule's place in the text.
    pub(super) number: u16,
    pub(super) rule: &'static Rule,
    pub(super) bytes: &'a P::KeyBytes,
    pub(super) memory: &'a [u64],
}

impl<P: Definition> Instance<'_, P> {
    pub(super) fn key(&self) -> Key<P> {
        Key { names: self.rule.keys, bytes: *self.bytes }
    }
}

#[derive(Clone)]
pub(super) struct Table<P: Definition, S> {
    slots: S,
    rests: P::Rests,
    seed: u64,
    pub(super) capacity: u32,
    /// No slot after this one has been used.
    highest: u32,
    /// The first of those up to there that are free.
    free: u32,
    /// How many are not free.
    taken: u32,
    /// The search for one that has run out goes on after this one.
    cursor: u32,
    /// None runs out before this, so a full table is not searched again and again.
    pub(super) full_until: u64,
}

#[inline]
fn index(slot: u32) -> usize {
    (slot as usize).wrapping_sub(1)
}

/// The hash of a key in one group.
#[inline]
fn salted(hash: u32, group: u16) -> u32 {
    hash.wrapping_add(u32::from(group).wrapping_mul(0x9e37_79b9))
}

impl<P: Definition, S: Slots<P>> Table<P, S> {
    pub(super) fn new(mut slots: S, seed: u64) -> Self {
        slots.as_mut().fill(Slot::EMPTY);
        let capacity = slots.as_ref().len().try_into().unwrap_or(u32::MAX);
        let rests = P::Rests::ZERO;
        Self { slots, rests, seed, capacity, highest: 0, free: 0, taken: 0, cursor: 0, full_until: NEVER }
    }

    pub(super) fn into_slots(self) -> S {
        self.slots
    }

    /// How many slots are free, without those that have run out.
    #[inline]
    pub(super) fn vacancies(&self) -> u32 {
        self.capacity.wrapping_sub(self.taken)
    }

    #[inline]
    pub(super) fn hash(&self, probe: &mut Probe<P>) {
        probe.hash = hash(self.seed, probe.bytes.as_ref());
    }

    #[inline]
    fn slot(&self, slot: u32) -> Option<&Slot<P>> {
        self.slots.as_ref().get(index(slot))
    }

    #[inline]
    fn slot_mut(&mut self, slot: u32) -> Option<&mut Slot<P>> {
        self.slots.as_mut().get_mut(index(slot))
    }

    #[inline]
    fn bucket(&self, hash: u32) -> u32 {
        ((u64::from(hash).wrapping_mul(self.capacity.into()) >> 32) as u32).wrapping_add(1)
    }

    #[inline]
    pub(super) fn rest(&self, rule: &Rule) -> &[u64] {
        self.rests.as_ref().get(rule.rest..).unwrap_or_default()
    }

    #[inline]
    pub(super) fn rest_mut(&mut self, rule: &Rule) -> &mut [u64] {
        self.rests.as_mut().get_mut(rule.rest..).unwrap_or_default()
    }

    /// The memory of a rule in a slot of its group.
    #[inline]
    pub(super) fn memory(&self, slot: u32, rule: &Rule) -> &[u64] {
        self.slot(slot).and_then(|slot| slot.memory.as_ref().get(rule.offset..)).unwrap_or_default()
    }

    /// The slot must then be [settled](Self::settle), or be [known to last](Self::lasts_until).
    #[inline]
    pub(super) fn memory_mut(&mut self, slot: u32, rule: &Rule) -> &mut [u64] {
        self.slot_mut(slot).and_then(|slot| slot.memory.as_mut().get_mut(rule.offset..)).unwrap_or_default()
    }

    #[inline]
    pub(super) fn find(&self, group: u16, probe: &Probe<P>) -> Option<u32> {
        let hash = salted(probe.hash, group);
        let mut at = self.slot(self.bucket(hash))?.head;
        loop {
            let slot = self.slot(at)?;
            let may_be_it = slot.hash == hash && slot.owner == group.wrapping_add(1);
            if may_be_it && are_equal(slot.key.as_ref(), probe.bytes.as_ref()) {
                return Some(at);
            }
            at = slot.next;
        }
    }

    /// That of a slot, unless it is free.
    #[inline]
    pub(super) fn group(&self, slot: u32) -> Option<u16> {
        self.slot(slot)?.owner.checked_sub(1)
    }

    /// What a slot holds, unless it is free.
    #[inline]
    pub(super) fn instances_in(&self, slot: u32) -> impl Iterator<Item = Instance<'_, P>> {
        members::<P>(self.group(slot).unwrap_or(u16::MAX)).filter_map(move |(number, rule)| {
            Some(Instance { slot, number, rule, bytes: &self.slot(slot)?.key, memory: self.memory(slot, rule) })
        })
    }

    /// The slots that have ever been used.
    pub(super) fn used(&self) -> impl Iterator<Item = u32> + use<P, S> {
        (0..self.highest).map(|before| before.wrapping_add(1))
    }

    /// The same, from the cursor on and around.
    pub(super) fn used_in_turn(&self) -> impl Iterator<Item = u32> + use<P, S> {
        (self.cursor..self.highest).chain(0..self.cursor).map(|before| before.wrapping_add(1))
    }

    /// The instances that differ from their rules' rests.
    pub(super) fn live(&self, now: u64) -> impl Iterator<Item = Instance<'_, P>> {
        let all = self.used().flat_map(|slot| self.instances_in(slot));
        all.filter(move |instance| equal_at(instance.rule, instance.memory, self.rest(instance.rule)) > now)
    }

    /// From when a slot is needless.
    pub(super) fn runs_out_at(&self, slot: u32) -> u64 {
        self.instances_in(slot).map(|it| equal_at(it.rule, it.memory, self.rest(it.rule))).max().unwrap_or(0)
    }

    /// Notes that a slot which has changed is needed at least until `time`.
    #[inline]
    pub(super) fn lasts_until(&mut self, time: u64) {
        self.full_until = self.full_until.min(time);
    }

    /// Frees a slot if it is needless.
    pub(super) fn settle(&mut self, slot: u32, now: u64) {
        match self.runs_out_at(slot) {
            time if time > now => self.lasts_until(time),
            _ if self.group(slot).is_some() => self.remove(slot),
            _ => {}
        }
    }

    /// Gives a slot to a key that has none, with the memories of the rests.
    pub(super) fn insert(&mut self, group: u16, probe: &Probe<P>, now: u64) -> Option<u32> {
        if self.vacancies() == 0 {
            self.cursor = self.used_in_turn().find(|&slot| self.runs_out_at(slot) <= now)?;
            self.remove(self.cursor);
        }
        let at = if let Some(&Slot { next, .. }) = self.slot(self.free) {
            core::mem::replace(&mut self.free, next)
        } else {
            self.highest = self.highest.wrapping_add(1);
            self.highest
        };
        self.taken = self.taken.wrapping_add(1);
        let hash = salted(probe.hash, group);
        let next = core::mem::replace(&mut self.slot_mut(self.bucket(hash))?.head, at);
        let slot = self.slots.as_mut().get_mut(index(at))?;
        slot.next = next;
        slot.hash = hash;
        slot.owner = group.wrapping_add(1);
        slot.key = probe.bytes;
        for (_, rule) in members::<P>(group) {
            let rest = self.rests.as_ref().iter().skip(rule.rest).take(rule.rest_words());
            slot.memory.as_mut().iter_mut().skip(rule.offset).zip(rest).for_each(|(own, word)| *own = *word);
        }
        Some(at)
    }

    fn remove(&mut self, at: u32) {
        let free = self.free;
        let Some(slot) = self.slot_mut(at) else { return };
        slot.owner = 0;
        let next = core::mem::replace(&mut slot.next, free);
        let hash = slot.hash;
        self.free = at;
        self.taken = self.taken.wrapping_sub(1);
        let mut link = self.slot_mut(self.bucket(hash)).map(|bucket| &mut bucket.head);
        while let Some(to) = link {
            if *to == at {
                *to = next;
                return;
            }
            let to = *to;
            link = self.slot_mut(to).map(|slot| &mut slot.next);
        }
    }

    /// Frees all slots that have run out, and learns when the next will.
    pub(super) fn collect(&mut self, now: u64) {
        if self.full_until > now {
            return;
        }
        self.full_until = NEVER;
        self.used().for_each(|slot| self.settle(slot, now));
    }
}
