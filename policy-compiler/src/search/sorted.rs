//! Sorting, and maps and sets as sorted lists, that cost little to build.
//!
//! Every user builds this crate. The library's sorts and B-trees are compiled again for each type and
//! closure, and made a quarter of that time. Inserting here moves the later items, so a map that a text
//! can make large one key at a time is a `ByName`.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::ops::Deref;

use crate::gather::Gather;

/// Stable sorts, which all go through one instance of the library's.
pub trait Sort<T> {
    /// By a comparison.
    fn order_with(&mut self, compare: &dyn Fn(&T, &T) -> Ordering);

    /// By the items' own order.
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_with(&T::cmp);
    }

    /// By a key.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_with(&|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Sort<T> for [T] {
    fn order_with(&mut self, compare: &dyn Fn(&T, &T) -> Ordering) {
        if self.len() > 1 {
            for (one, other) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])) {
                self.swap(one, other);
            }
        }
    }
}

/// What puts so many items in order.
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let (mut sources, mut swaps): (Vec<usize>, _) = ((0..len).gather(), Vec::new());
    sources.sort_by(|&a, &b| compare(a, b));
    for first in 0..len {
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

/// A map in the order of its keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map<K, V>(Vec<(K, V)>);

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

#[expect(missing_docs, reason = "each does what its namesake of `BTreeMap` does")]
impl<K: Ord, V> Map<K, V> {
    #[must_use]
    pub fn new() -> Self {
        Self(Vec::new())
    }

    fn find<Q: Ord + ?Sized>(&self, key: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        search(self.0.len(), &|at| self.0[at].0.borrow().cmp(key))
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.0[self.find(key).ok()?].1)
    }

    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|at| &mut self.0[at].1)
    }

    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.find(key).is_ok()
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(&key) {
            Ok(at) => return Some(std::mem::replace(&mut self.0[at].1, value)),
            Err(at) => self.0.insert(at, (key, value)),
        }
        None
    }

    /// `entry(key).or_insert_with(first)`
    pub fn slot(&mut self, key: K, first: impl FnOnce() -> V) -> &mut V {
        let at = self.find(&key).unwrap_or_else(|at| {
            self.0.insert(at, (key, first()));
            at
        });
        &mut self.0[at].1
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.0.iter().map(|(key, _)| key)
    }
}

/// Its pairs.
impl<K, V> Deref for Map<K, V> {
    type Target = [(K, V)];

    fn deref(&self) -> &[(K, V)] {
        &self.0
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = std::vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Of several pairs with one key, the last counts.
impl<K: Ord, V> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self::from(pairs.into_iter().gather::<Vec<(K, V)>>())
    }
}

impl<K: Ord, V> From<Vec<(K, V)>> for Map<K, V> {
    fn from(mut pairs: Vec<(K, V)>) -> Self {
        pairs.reverse();
        pairs.order_with(&|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|later, earlier| later.0 == earlier.0);
        Self(pairs)
    }
}

/// A set in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set<T>(Vec<T>);

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

#[expect(missing_docs, reason = "each does what its namesake of `BTreeSet` does")]
impl<T: Ord> Set<T> {
    #[must_use]
    pub fn new() -> Self {
        Self(Vec::new())
    }

    fn find<Q: Ord + ?Sized>(&self, item: &Q) -> Result<usize, usize>
    where
        T: Borrow<Q>,
    {
        search(self.0.len(), &|at| self.0[at].borrow().cmp(item))
    }

    pub fn contains<Q: Ord + ?Sized>(&self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.find(item).is_ok()
    }

    pub fn insert(&mut self, item: T) -> bool {
        self.find(&item).map_err(|at| self.0.insert(at, item)).is_err()
    }

    pub fn remove<Q: Ord + ?Sized>(&mut self, item: &Q) -> bool
    where
        T: Borrow<Q>,
    {
        self.find(item).map(|at| self.0.remove(at)).is_ok()
    }

    #[must_use]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().all(|item| other.contains(item))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.insert(item);
        }
    }
}

impl<T> Deref for Set<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> IntoIterator for Set<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<T: Ord> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::from(items.into_iter().gather::<Vec<T>>())
    }
}

impl<T: Ord> From<Vec<T>> for Set<T> {
    fn from(mut items: Vec<T>) -> Self {
        items.order();
        items.dedup();
        Self(items)
    }
}

/// `binary_search_by`, compiled once.
fn search(len: usize, compare: &dyn Fn(usize) -> Ordering) -> Result<usize, usize> {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = usize::midpoint(low, high);
        match compare(middle) {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return Ok(middle),
            Ordering::Greater => high = middle,
        }
    }
    Err(low)
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;

    #[test]
    fn all_three_agree_with_the_library() {
        let mut rng = fastrand::Rng::with_seed(1);
        for length in 0..60 {
            let pairs: Vec<(u8, usize)> = (0..length).map(|at| (rng.u8(..20), at)).collect();
            let (mut ours, mut theirs) = (pairs.clone(), pairs.clone());
            ours.order_by(|pair| pair.0);
            theirs.sort_by_key(|pair| pair.0);
            assert_eq!(ours, theirs);

            let (mut map, mut set, mut library) = (Map::new(), Set::new(), BTreeMap::new());
            for &(key, value) in &pairs {
                assert_eq!((map.get(&key), set.insert(key)), (library.get(&key), !library.contains_key(&key)));
                assert_eq!(map.insert(key, value), library.insert(key, value));
            }
            assert_eq!(map, pairs.iter().copied().collect());
            assert!(map.into_iter().eq(library));
            assert!(set.into_iter().eq(pairs.iter().map(|pair| pair.0).collect::<BTreeSet<u8>>()));
        }
    }
}
