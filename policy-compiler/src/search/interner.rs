//! Numbers lists of integers in the order that they are first seen.
//!
//! Every search of the compiler ends in this lookup, and macros run unoptimized. There a `HashMap`
//! is several times slower than these plain loops, and is compiled again for each type of key.

use std::hash::{BuildHasher, RandomState};

const VACANT: usize = usize::MAX;

/// A hash table with linear probing, at most half full.
#[derive(Debug)]
pub(crate) struct Interner {
    lists: Vec<Box<[usize]>>,
    /// A power of two of indexes into `lists`.
    slots: Box<[usize]>,
    /// Random, so that no text can aim its lists at one slot. The numbers do not depend on it.
    seed: u64,
}

impl Interner {
    pub(crate) fn new() -> Self {
        Self { lists: Vec::new(), slots: Box::new([VACANT; 8]), seed: RandomState::new().hash_one(()) }
    }

    /// One in which the empty list is number 0.
    pub(crate) fn with_empty() -> Self {
        let mut this = Self::new();
        this.intern(&[]);
        this
    }

    pub(crate) fn len(&self) -> usize {
        self.lists.len()
    }

    pub(crate) fn get(&self, number: usize) -> &[usize] {
        &self.lists[number]
    }

    pub(crate) fn into_lists(self) -> Vec<Box<[usize]>> {
        self.lists
    }

    /// The number of `list`. That of a new one is how many there were before it.
    pub(crate) fn intern(&mut self, list: &[usize]) -> usize {
        let slot = self.slot(list);
        if self.slots[slot] != VACANT {
            return self.slots[slot];
        }
        let number = self.lists.len();
        self.slots[slot] = number;
        self.lists.push(list.into());
        if 2 * self.lists.len() > self.slots.len() {
            self.slots = vec![VACANT; 4 * self.slots.len()].into();
            for (number, list) in self.lists.iter().enumerate() {
                self.slots[self.slot(list)] = number;
            }
        }
        number
    }

    /// The slot that holds `list`, or the vacant one that would.
    #[expect(clippy::cast_possible_truncation, reason = "a hash may drop bits")]
    fn slot(&self, list: &[usize]) -> usize {
        let mut hash = self.seed;
        let mut at = 0;
        while at < list.len() {
            let product = u128::from(hash ^ list[at] as u64) * 0x9e37_79b9_7f4a_7c15;
            hash = product as u64 ^ (product >> 64) as u64;
            at += 1;
        }
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        while self.slots[slot] != VACANT && self.get(self.slots[slot]) != list {
            slot = (slot + 1) & mask;
        }
        slot
    }
}
