//! The state of each key's machine.
//!
//! With many keys a replay mostly waits for memory: in a `HashMap`, a million keys take five to ten
//! times as long as parsing the log. This table can fetch the entries of many keys at once, which
//! a `HashMap` does not offer. It probes linearly and is at most half full, so every search ends.

use std::hash::{BuildHasher, Hasher};
use std::hint::black_box;
use std::num::NonZeroU16;

use foldhash::HashMap;
use foldhash::quality::RandomState;
use policy_log::ROWS_AT_ONCE;

/// Fewer keys stay in the cache by themselves.
const CACHED_KEYS: usize = 8192;
/// How much a comparison of two keys reads, however short they are.
const COMPARED_BYTES: usize = 32;

#[derive(Clone, Copy)]
struct Entry<S> {
    /// Where the key is in `Machines::keys`.
    start: usize,
    length: u32,
    /// Bits of the key's hash, which spare reading most other keys.
    tag: NonZeroU16,
    state: S,
}

pub struct Machines<S> {
    /// Its length is a power of two.
    slots: Vec<Option<Entry<S>>>,
    /// Every key, end to end.
    keys: Vec<u8>,
    count: usize,
    hasher: RandomState,
}

impl<S: Copy> Machines<S> {
    pub fn new() -> Self {
        Self { slots: vec![None; 1024], keys: Vec::new(), count: 0, hasher: RandomState::default() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn get(&self, key: &[u8]) -> Option<S> {
        self.slots[self.find(key)].map(|entry| entry.state)
    }

    /// Every key with its state, in the order in which they came.
    pub fn in_order(&self) -> impl Iterator<Item = (&[u8], S)> {
        let mut entries: Vec<Entry<S>> = self.slots.iter().flatten().copied().collect();
        entries.sort_unstable_by_key(|entry| (entry.start, entry.length));
        entries.into_iter().map(|entry| (self.key(&entry), entry.state))
    }

    /// Every key's state, in no order.
    pub fn states(&self) -> impl Iterator<Item = S> {
        self.slots.iter().flatten().map(|entry| entry.state)
    }

    /// The first two keys that differ only in letter case.
    pub fn case_twins(&self) -> Option<[&str; 2]> {
        // Most logs have no letter in both cases, which one pass over the bytes shows.
        let mut is_used = [false; 256];
        for &byte in &self.keys {
            is_used[usize::from(byte)] = true;
        }
        let is_twofold = |small: u8| is_used[usize::from(small)] && is_used[usize::from(small.to_ascii_uppercase())];
        if !(b'a'..=b'z').any(is_twofold) && !is_used[128..].contains(&true) {
            return None;
        }
        let mut folded = HashMap::default();
        let mut keys = self.in_order().filter_map(|(key, _)| str::from_utf8(key).ok());
        keys.find_map(|key| Some([folded.insert(key.to_lowercase(), key)?, key]))
    }

    /// The state of `key`'s machine. `first` gives it if the key is new.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for each row, and is otherwise left as a call")]
    pub fn state<E>(&mut self, key: &[u8], first: impl FnOnce() -> Result<S, E>) -> Result<&mut S, E> {
        if self.count * 2 >= self.slots.len() {
            self.grow();
        }
        let (slot, tag) = self.home(key);
        let slot = self.probe(slot, |entry| entry.tag == tag && self.key(entry) == key);
        let entry = match &mut self.slots[slot] {
            Some(entry) => entry,
            vacant => {
                let length = u32::try_from(key.len()).expect("a key is no longer than a line");
                let entry = Entry { start: self.keys.len(), length, tag, state: first()? };
                self.keys.extend_from_slice(key);
                self.count += 1;
                vacant.insert(entry)
            }
        };
        Ok(&mut entry.state)
    }

    /// Reads what looking up `keys` will read. No read of a pass needs another, so their waits overlap.
    pub fn prefetch<'a>(&self, keys: impl Iterator<Item = &'a [u8]>) {
        if self.count < CACHED_KEYS {
            return;
        }
        let mut homes = [(0, NonZeroU16::MIN); ROWS_AT_ONCE];
        for (home, key) in homes.iter_mut().zip(keys) {
            *home = self.home(key);
        }
        // A search may run on into the next cache line, and so may a comparison, which reads in blocks.
        let is_taken = |slot: usize| self.slots[slot & (self.slots.len() - 1)].is_some();
        black_box(homes.iter().filter(|&&(slot, _)| is_taken(slot) ^ is_taken(slot + 1)).count());
        let starts = homes.map(|(slot, tag)| self.slots[self.probe(slot, |it| it.tag == tag)].map_or(0, |it| it.start));
        let byte = |at: usize| self.keys[at.min(self.keys.len() - 1)];
        black_box(starts.iter().fold(0, |sum, &start| sum ^ byte(start) ^ byte(start + COMPARED_BYTES - 1)));
    }

    /// The slot where the search for `key` begins, and its tag.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "any bits of a hash will do")]
    fn home(&self, key: &[u8]) -> (usize, NonZeroU16) {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(key);
        let hash = hasher.finish();
        (hash as usize & (self.slots.len() - 1), NonZeroU16::MIN | (hash >> 48) as u16)
    }

    /// The first slot from `slot` on that is vacant or `matches`.
    #[inline]
    fn probe(&self, mut slot: usize, matches: impl Fn(&Entry<S>) -> bool) -> usize {
        while self.slots[slot].as_ref().is_some_and(|entry| !matches(entry)) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    fn find(&self, key: &[u8]) -> usize {
        self.probe(self.home(key).0, |entry| self.key(entry) == key)
    }

    fn key(&self, entry: &Entry<S>) -> &[u8] {
        &self.keys[entry.start..][..entry.length as usize]
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![None; self.slots.len() * 2];
        for entry in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
            let slot = self.probe(self.home(self.key(&entry)).0, |_| false);
            self.slots[slot] = Some(entry);
        }
    }
}
