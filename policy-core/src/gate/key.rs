//! Keys as bytes. Each value is its distance from the least of its type, little-endian, in as few bytes as that type needs. A text
//! is its length in that way, and then its bytes. Zeros fill the remainder, so equal keys of a rule have equal bytes.

use core::{fmt, mem};

use super::arguments::{Argument, Kind, Untyped, Value};
use super::definition::Definition;
use super::rules::number_len;
use crate::symbol::Escaped;

/// The values of a rule's keys, which name one instance. `Display` gives such as `order = "A17", line = 2`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key<P: Definition> {
    pub(super) names: &'static [Argument],
    pub(super) bytes: P::KeyBytes,
}

impl<P: Definition> Key<P> {
    /// The name and the value of each, in the order of the rule's `per`.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, Value<'_>)> {
        let mut bytes = self.bytes.as_ref();
        self.names.iter().map_while(move |key| Some((key.name, read(&mut bytes, key.kind)?)))
    }

    /// The value of the key of this name.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<Value<'_>> {
        self.values().find(|(own, _)| *own == name).map(|(_, value)| value)
    }
}

impl<P: Definition> fmt::Display for Key<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.values().enumerate().try_for_each(|(at, (name, value))| {
            write!(f, "{}{} = {value}", if at == 0 { "" } else { ", " }, Escaped(name))
        })
    }
}

impl<P: Definition> fmt::Debug for Key<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({self})")
    }
}

fn read<'a>(bytes: &mut &'a [u8], kind: Kind) -> Option<Value<'a>> {
    let distance = bytes.split_off(..number_len(kind))?.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
    Some(match kind {
        Kind::Bool => Value::Bool(distance != 0),
        Kind::Int(least, _) => Value::Int(least.wrapping_add_unsigned(distance)),
        Kind::Words(words) => Value::Word(words.get(usize::try_from(distance).ok()?)?),
        Kind::Text(_) => Value::Text(str::from_utf8(bytes.split_off(..usize::try_from(distance).ok()?)?).ok()?),
    })
}

/// Writes values, which their types must admit, over zeros.
#[doc(hidden)]
#[derive(Debug)]
pub struct KeyWriter<'a>(pub(super) &'a mut [u8]);

#[expect(clippy::inline_always, reason = "the type is a constant only at the call")]
impl KeyWriter<'_> {
    #[inline(always)]
    pub fn number(&mut self, kind: Kind, number: i64) -> &mut Self {
        self.put(number_len(kind), &number.wrapping_sub(kind.bounds().0).to_le_bytes())
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_wrap, reason = "a text has at most 65,535 bytes")]
    pub fn text(&mut self, kind: Kind, text: &str) -> &mut Self {
        self.number(kind, text.len() as i64).put(text.len(), text.as_bytes())
    }

    pub(super) fn value(&mut self, kind: Kind, value: Untyped<'_>) -> &mut Self {
        if let Kind::Text(_) = kind { self.text(kind, value.text) } else { self.number(kind, value.number) }
    }

    #[inline(always)]
    fn put(&mut self, len: usize, bytes: &[u8]) -> &mut Self {
        if let Some((own, others)) = mem::take(&mut self.0).split_at_mut_checked(len) {
            own.iter_mut().zip(bytes).for_each(|(own, byte)| *own = *byte);
            self.0 = others;
        }
        self
    }
}

/// Folded multiplication, as in wyhash. The seed is in both factors, so that no bytes are known to make one of them zero.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "the casts fold the halves")]
pub(super) fn hash(seed: u64, bytes: &[u8]) -> u32 {
    let fold = |one: u64, other: u64| {
        let product = u128::from(one).wrapping_mul(other.into());
        product as u64 ^ (product >> 64) as u64
    };
    // Digits of pi.
    let secret = fold(seed ^ 0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7345);
    let mix = |state: u64, block: u128| fold(block as u64 ^ secret, (block >> 64) as u64 ^ state);
    let (blocks, tail) = bytes.as_chunks();
    let state =
        blocks.iter().fold(seed ^ 0xa409_3822_299f_31d0, |state, block| mix(state, u128::from_le_bytes(*block)));
    let mut last = [0; 16];
    last.iter_mut().zip(tail).for_each(|(own, byte)| *own = *byte);
    (fold(mix(state, u128::from_le_bytes(last)), 0x082e_fa98_ec4e_6c89) >> 32) as u32
}
