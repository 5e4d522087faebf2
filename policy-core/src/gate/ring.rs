//! What a budget with a window remembers: when each amount was spent, the oldest first.
//!
//! The first word has the place of the oldest entry, the number of entries and their sum. A time for each place follows, and
//! for a budget that sums an argument, two amounts to a word. In one that counts, each entry is 1, but for the oldest, which has
//! the remainder of the sum. That is more than 1 only after an upgrade to a lower limit.

use super::clock::NEVER;
use crate::__private::get_or;

/// The entries that a sum keeps apart.
const MOST_AMOUNTS: u16 = 16;

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    limit: u32,
    capacity: u16,
    sums: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) time: u64,
    pub(super) amount: u32,
}

impl Shape {
    #[must_use]
    #[expect(clippy::cast_possible_truncation, reason = "it is less than a u16")]
    pub const fn new(limit: u32, sums: bool) -> Self {
        let most = if sums { MOST_AMOUNTS } else { u16::MAX };
        let capacity = if limit < most as u32 { limit as u16 } else { most };
        Self { limit, capacity: if capacity == 0 { 1 } else { capacity }, sums }
    }

    #[inline]
    pub(super) const fn words(self) -> usize {
        let times = self.capacity as usize;
        times.saturating_add(if self.sums { times.div_ceil(2) } else { 0 }).saturating_add(1)
    }
}

pub(super) struct Ring<W> {
    words: W,
    shape: Shape,
    first: u16,
    len: u16,
    sum: u32,
}

#[expect(clippy::cast_possible_truncation, reason = "the casts take words apart")]
impl<W: AsRef<[u64]>> Ring<W> {
    #[inline]
    pub(super) fn new(words: W, shape: Shape) -> Self {
        let head = get_or(words.as_ref(), 0, 0);
        Self { words, shape, first: head as u16, len: (head >> 16) as u16, sum: (head >> 32) as u32 }
    }

    #[inline]
    fn place(&self, entry: u16) -> u16 {
        let before_the_end = self.shape.capacity.wrapping_sub(self.first);
        entry.checked_sub(before_the_end).unwrap_or(self.first.wrapping_add(entry))
    }

    /// The word of a place's amount, and its lowest bit there.
    #[inline]
    fn amount_at(&self, place: u16) -> (usize, u32) {
        let word = usize::from(self.shape.capacity).wrapping_add(usize::from(place / 2)).wrapping_add(1);
        (word, if place & 1 == 0 { 0 } else { 32 })
    }

    #[inline]
    fn get(&self, entry: u16) -> Entry {
        let place = self.place(entry);
        let amount = match entry {
            _ if self.shape.sums => {
                let (word, bit) = self.amount_at(place);
                (get_or(self.words.as_ref(), word, 0) >> bit) as u32
            }
            0 => self.sum.wrapping_sub(self.len.into()).wrapping_add(1),
            _ => 1,
        };
        Entry { time: get_or(self.words.as_ref(), usize::from(place).wrapping_add(1), 0), amount }
    }

    /// Those that have run out too.
    #[inline]
    pub(super) fn entries(&self) -> impl DoubleEndedIterator<Item = Entry> + Clone {
        (0..self.len).map(|entry| self.get(entry))
    }

    /// From when there is room for `amount`.
    #[inline]
    pub(super) fn has_room_at(&self, amount: u32, lifetime: u64) -> u64 {
        let Some(room) = self.shape.limit.checked_sub(amount) else { return NEVER };
        let mut sum = self.sum;
        let mut time = 0;
        for entry in self.entries() {
            if sum <= room {
                break;
            }
            sum = sum.wrapping_sub(entry.amount);
            time = entry.time.saturating_add(lifetime);
        }
        time
    }

    /// From when both have the same entries, if nothing is spent.
    #[inline]
    pub(super) fn equals_at(&self, other: &Self, lifetime: u64) -> u64 {
        let end = |entry: Option<Entry>| entry.map_or(0, |entry| entry.time.saturating_add(lifetime));
        let mut ours = self.entries();
        let mut theirs = other.entries();
        loop {
            let our = ours.next_back();
            let their = theirs.next_back();
            if our != their || our.is_none() {
                return end(our).max(end(their));
            }
        }
    }
}

impl Ring<&mut [u64]> {
    /// Forgets what has run out by the time of `new`, and adds that. The sum must fit 32 bits.
    #[inline]
    pub(super) fn spend(mut self, mut new: Entry, lifetime: u64) {
        while self.len > 0 && self.get(0).time.saturating_add(lifetime) <= new.time {
            self.sum = self.sum.wrapping_sub(self.get(0).amount);
            self.drop_oldest();
        }
        let sum = self.sum.wrapping_add(new.amount);
        if self.len == self.shape.capacity {
            if self.shape.sums {
                self.merge(&mut new);
            }
            self.drop_oldest();
        }
        self.set(self.len, new);
        if let Some(head) = self.words.first_mut() {
            *head = u64::from(self.first) | u64::from(self.len.wrapping_add(1)) << 16 | u64::from(sum) << 32;
        }
    }

    /// Adds an entry of a snapshot. One that counts for several calls gets a place for each, as far as there are places.
    pub(super) fn restore(self, Entry { time, amount }: Entry) {
        let Self { words, shape, .. } = self;
        let singles = if shape.sums { 0 } else { amount.min(shape.capacity.into()).saturating_sub(1) };
        Ring::new(&mut *words, shape).spend(Entry { time, amount: amount.wrapping_sub(singles) }, NEVER);
        for _ in 0..singles {
            Ring::new(&mut *words, shape).spend(Entry { time, amount: 1 }, NEVER);
        }
    }

    #[inline]
    fn drop_oldest(&mut self) {
        self.first = self.place(1);
        self.len = self.len.wrapping_sub(1);
    }

    /// Frees the oldest place. One amount moves to the time of the next, so it counts for longer: the one for which the
    /// product of the amount and the delay is least.
    fn merge(&mut self, new: &mut Entry) {
        let next_times = self.entries().skip(1).map(|entry| entry.time).chain([new.time]);
        let harms = self.entries().zip(next_times);
        let harms = harms.map(|(entry, next)| next.wrapping_sub(entry.time).saturating_mul(entry.amount.into()));
        let moved = harms.zip(0..self.len).min().map_or(0, |(_, entry)| entry);
        let amount = self.get(moved).amount;
        let next = moved.wrapping_add(1);
        if next == self.len {
            new.amount = new.amount.wrapping_add(amount);
        } else {
            let entry = self.get(next);
            self.set(next, Entry { amount: entry.amount.wrapping_add(amount), ..entry });
        }
        for entry in (0..moved).rev() {
            self.set(entry.wrapping_add(1), self.get(entry));
        }
    }

    #[inline]
    fn set(&mut self, entry: u16, Entry { time, amount }: Entry) {
        let place = self.place(entry);
        if let Some(word) = self.words.get_mut(usize::from(place).wrapping_add(1)) {
            *word = time;
        }
        let (word, bit) = self.amount_at(place);
        if let Some(word) = self.words.get_mut(word).filter(|_| self.shape.sums) {
            *word = *word & !(u64::from(u32::MAX) << bit) | u64::from(amount) << bit;
        }
    }
}
