//! Where instances live: a chained hash table inside the caller's slots.
//!
//! Each slot is a bucket and, apart from that, room for one instance, so all of them can be used. Slots are numbered from 1, and
//! 0 is none. An instance needs one only while it differs from its rule's *rest*, the memory of every key that has no slot. One
//! that a step makes equal is freed at once. One that time makes equal stays until its slot is needed.

use super::clock::NEVER;
use super::definition::{Array, Definition};
use super::key::{Key, hash};
use super::memory::equal_at;
use super::plan::Probe;
use super::rules::Rule;

/// Room for one instance of a rule that has keys.
#[derive(Clone, Copy, Debug)]
pub struct Slot<P: Definition> {
    /// The first slot of the bucket that has this one's number.
    head: u32,
    /// The next in this instance's bucket, or among the free ones.
    next: u32,
    /// That of the key and the rule.
    hash: u32,
    /// One more than the rule's place in the text, or 0 while it is free.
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

/// What a slot holds.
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

/// The hash of a key in one rule.
#[inline]
fn salted(hash: u32, rule: u16) -> u32 {
    hash.wrapping_add(u32::from(rule).wrapping_mul(0x9e37_79b9))
}

impl<P: Definition, S: Slots<P>> Table<P, S> {
    pub(super) fn new(mut slots: S, seed: u64) -> Self {
        slots.as_mut().fill(Slot::EMPTY);
        // The last number is left for a step to mark the instances that it will add.
        let capacity = slots.as_ref().len().try_into().unwrap_or(u32::MAX).min(u32::MAX - 1);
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

    /// The slot and the memory of an instance, if it has one.
    #[inline]
    pub(super) fn find(&self, rule: u16, probe: &Probe<P>) -> Option<(u32, &[u64])> {
        let hash = salted(probe.hash, rule);
        let mut at = self.slot(self.bucket(hash))?.head;
        loop {
            let slot = self.slot(at)?;
            if slot.hash == hash && slot.owner == rule.wrapping_add(1) && slot.key == probe.bytes {
                return Some((at, slot.memory.as_ref()));
            }
            at = slot.next;
        }
    }

    #[inline]
    pub(super) fn instance(&self, slot: u32) -> Option<Instance<'_, P>> {
        let Slot { owner, key, memory, .. } = self.slot(slot)?;
        let number = owner.checked_sub(1)?;
        let rule = P::RULES.get(usize::from(number))?;
        Some(Instance { slot, number, rule, bytes: key, memory: memory.as_ref() })
    }

    /// The slots that have ever been used.
    pub(super) fn used(&self) -> impl Iterator<Item = u32> + use<P, S> {
        (0..self.highest).map(|before| before.wrapping_add(1))
    }

    /// The same, from the cursor on and around.
    pub(super) fn used_in_turn(&self) -> impl Iterator<Item = u32> + use<P, S> {
        (self.cursor..self.highest).chain(0..self.cursor).map(|before| before.wrapping_add(1))
    }

    /// Those that have run out too.
    pub(super) fn instances(&self) -> impl Iterator<Item = Instance<'_, P>> {
        self.used().filter_map(|slot| self.instance(slot))
    }

    /// From when an instance needs no slot.
    #[inline]
    pub(super) fn runs_out_at(&self, instance: &Instance<'_, P>) -> u64 {
        equal_at(instance.rule, instance.memory, self.rest(instance.rule))
    }

    /// Whether some key of a rule has no slot, and is none of `others` more.
    pub(super) fn has_a_rest(&self, number: u16, rule: &Rule, others: usize) -> bool {
        let keys = || self.instances().filter(|instance| instance.number == number).count().saturating_add(others);
        rule.key_count.is_none_or(|count| (keys() as u64) < count.into())
    }

    /// Changes the memory in a slot, and frees that if it is then needless.
    #[inline]
    pub(super) fn update(&mut self, slot: u32, rule: &Rule, now: u64, change: impl FnOnce(&mut [u64])) {
        let Some(Slot { memory, .. }) = self.slots.as_mut().get_mut(index(slot)) else { return };
        change(memory.as_mut());
        let runs_out_at = equal_at(rule, memory.as_ref(), self.rests.as_ref().get(rule.rest..).unwrap_or_default());
        if runs_out_at <= now {
            self.remove(slot);
        } else {
            self.full_until = self.full_until.min(runs_out_at);
        }
    }

    /// Gives a slot to an instance that has none, with the memory of the rest. An [`update`](Self::update) must follow.
    pub(super) fn insert(&mut self, number: u16, rule: &Rule, probe: &Probe<P>, now: u64) -> Option<u32> {
        if self.vacancies() == 0 {
            let has_run_out = |&slot: &u32| self.instance(slot).is_some_and(|it| self.runs_out_at(&it) <= now);
            self.cursor = self.used_in_turn().find(has_run_out)?;
            self.remove(self.cursor);
        }
        let at = if let Some(&Slot { next, .. }) = self.slot(self.free) {
            core::mem::replace(&mut self.free, next)
        } else {
            self.highest = self.highest.wrapping_add(1);
            self.highest
        };
        self.taken = self.taken.wrapping_add(1);
        let hash = salted(probe.hash, number);
        let next = core::mem::replace(&mut self.slot_mut(self.bucket(hash))?.head, at);
        let slot = self.slots.as_mut().get_mut(index(at))?;
        slot.next = next;
        slot.hash = hash;
        slot.owner = number.wrapping_add(1);
        slot.key = probe.bytes;
        let rest = self.rests.as_ref().iter().skip(rule.rest).take(rule.rest_words());
        slot.memory.as_mut().iter_mut().zip(rest).for_each(|(own, word)| *own = *word);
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
        for slot in self.used() {
            if let Some(Instance { rule, .. }) = self.instance(slot) {
                self.update(slot, rule, now, |_| {});
            }
        }
    }
}
