//! The tree that a manifest spells.

use std::collections::BTreeMap;

/// The most mappings and lists that may nest, the root included. It also bounds all recursion.
pub(crate) const MAX_DEPTH: usize = 100;
/// Each takes some 700 bytes, however short its text. The largest lock file has fewer.
pub(crate) const MAX_MAPPINGS: usize = 1_200_000;

/// A mapping. `String` orders by UTF-8 bytes, which is the canonical order of keys.
pub(crate) type Map = BTreeMap<String, Value>;

/// A manifest, or a part of one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    /// Decimal digits of any length, with no leading zero, and `-` before a negative number.
    Integer(String),
    /// Always finite.
    Float(f64),
    String(String),
    /// No item is a list.
    List(Vec<Value>),
    Map(Map),
}
