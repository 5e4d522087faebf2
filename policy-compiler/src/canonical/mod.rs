//! The canonical YAML of PRML section 3, in which a value has exactly one spelling.
//!
//! Lock files are read with this, so every macro user builds it. What needs a parser or Unicode
//! tables, the NFC rule included, is in `prml`.

pub(crate) mod emit;
pub(crate) mod implicit;
mod line;
pub(crate) mod number;
mod recognize;
pub(crate) mod refusal;
pub(crate) mod string;

use std::collections::BTreeMap;

pub(crate) use recognize::recognize;
pub(crate) use string::render_string;

/// The most mappings and lists that may nest, the root included. It also bounds all recursion.
pub(crate) const MAX_DEPTH: usize = 100;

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
