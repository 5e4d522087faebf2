//! Finds names that are one slip of the fingers away from another.

use std::collections::BTreeMap;

use crate::diagnostic::text::folded;
use crate::search::interner::Interner;
use crate::settings::{Budget, Budgeted};

/// Names that share a key beyond this many are a generated family, not typos.
const MAX_PER_KEY: usize = 8;

/// A name, and the same name folded.
type Entry<'a> = (&'a str, Vec<char>);

pub(super) enum Slip {
    /// Only letter case or separators differ.
    Style,
    Swap,
    /// A character was added, dropped or replaced, at this index of a name this long.
    Character {
        at: usize,
        length: usize,
    },
}

impl Slip {
    /// Short words and first letters differ on purpose: `ping` and `pong`, `get_x` and `set_x`.
    pub(super) fn is_likely(&self) -> bool {
        !matches!(*self, Self::Character { at, length } if at == 0 || length < 5)
    }
}

/// Numbers and one-letter words tell names apart on purpose: `wait1`, `wait2`, `door_a`, `door_b`.
fn slip((a, x): &Entry<'_>, (b, y): &Entry<'_>) -> Option<Slip> {
    if x == y {
        return (x.len() > 1).then_some(Slip::Style);
    }
    let (at, tail) = common_ends(x, y);
    let one = &x[at..x.len() - tail];
    let other = &y[at..y.len() - tail];
    let [words_a, words_b] = [a, b].map(|name| name.split(['_', '-', ' ']).collect::<Vec<&str>>());
    let on_purpose = one.iter().chain(other).any(char::is_ascii_digit)
        || words_a.len() != words_b.len()
        || words_a.iter().zip(&words_b).any(|(a, b)| a != b && a.chars().count().max(b.chars().count()) < 3);
    match (one, other) {
        _ if on_purpose => None,
        ([first, second], [_, _]) if other == [*second, *first] => Some(Slip::Swap),
        ([] | [_], [] | [_]) => Some(Slip::Character { at, length: x.len().max(y.len()) }),
        _ => None,
    }
}

/// Names filed under each way to drop one character. Names a slip apart share such a key, so no
/// name is compared with all others.
pub(super) struct Lookalikes<'a> {
    entries: Vec<Entry<'a>>,
    /// For each entry, the numbers of its keys.
    keys: Vec<Vec<usize>>,
    /// For each key, the first entries that have it.
    filed: Vec<Vec<usize>>,
}

impl<'a> Lookalikes<'a> {
    pub(super) fn of(names: &[&'a str], budget: &mut Budget) -> Budgeted<Self> {
        let entries = names.iter().map(|&name| (name, folded(name))).collect();
        let mut this = Self { entries, keys: Vec::new(), filed: Vec::new() };
        let mut numbers = Interner::new();
        for (entry, (_, folded)) in this.entries.iter().enumerate() {
            budget.spend(3 * Budget::LOOKUP * (1 + folded.len()))?;
            let mut keys: Vec<usize> = hashed_keys(folded).iter().map(|&key| numbers.intern(&[key as usize])).collect();
            keys.dedup();
            this.filed.resize(numbers.len(), Vec::new());
            for &key in &keys {
                if this.filed[key].len() < MAX_PER_KEY {
                    this.filed[key].push(entry);
                }
            }
            this.keys.push(keys);
        }
        Ok(this)
    }

    /// The index of a name that is a slip away from the one at `index`, and that `counts`.
    pub(super) fn find(
        &self,
        index: usize,
        counts: &mut dyn FnMut(usize, Slip) -> bool,
        budget: &mut Budget,
    ) -> Budgeted<Option<usize>> {
        for &other in self.keys[index].iter().flat_map(|&key| &self.filed[key]).filter(|&&other| other != index) {
            let entry = &self.entries[index];
            let candidate = &self.entries[other];
            budget.spend(5 * Budget::LOOKUP + 3 * (entry.0.len() + candidate.0.len()))?;
            if slip(entry, candidate).is_some_and(|slip| counts(other, slip)) {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }

    /// The indexes of all names that are a slip away from the one at `index`.
    pub(super) fn all(&self, index: usize, budget: &mut Budget) -> Budgeted<BTreeMap<usize, Slip>> {
        let mut found = BTreeMap::new();
        self.find(
            index,
            &mut |other, slip| {
                found.insert(other, slip);
                false
            },
            budget,
        )?;
        Ok(found)
    }
}

/// The polynomial hash of `name` without each character but its digits, and then of all of it.
/// Names whose keys collide are only compared in vain.
fn hashed_keys(name: &[char]) -> Vec<u32> {
    const BASE: u32 = 0x0100_0193;
    let mut prefixes = vec![1_u32];
    for (at, &c) in name.iter().enumerate() {
        prefixes.push(prefixes[at].wrapping_mul(BASE).wrapping_add(c.into()));
    }
    let mut keys = vec![prefixes[name.len()]];
    let mut suffix = 0_u32;
    let mut weight = 1_u32;
    for (at, &c) in name.iter().enumerate().rev() {
        if !c.is_ascii_digit() {
            keys.push(prefixes[at].wrapping_mul(weight).wrapping_add(suffix));
        }
        suffix = suffix.wrapping_add(weight.wrapping_mul(c.into()));
        weight = weight.wrapping_mul(BASE);
    }
    keys.reverse();
    keys
}

/// How many letters two words share at the start, and how many of the rest at the end.
pub(super) fn common_ends(one: &[char], other: &[char]) -> (usize, usize) {
    let most = one.len().min(other.len());
    let mut head = 0;
    let mut tail = 0;
    while head < most && one[head] == other[head] {
        head += 1;
    }
    while head + tail < most && one[one.len() - 1 - tail] == other[other.len() - 1 - tail] {
        tail += 1;
    }
    (head, tail)
}
