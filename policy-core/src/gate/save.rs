//! Writes a gate's snapshot. Users store these bytes, so their format never changes: see `docs/formats.md`.

use super::arguments::Value;
use super::definition::Definition;
use super::key::Key;
use super::memory::{end, equal_at, unmark};
use super::ring::{Entry, Ring};
use super::rules::{Logic, Rule};
use super::table::{Slots, Table};
use crate::__private::get_or;
use crate::crc::crc32;
use crate::snapshot::id;

pub(super) const VERSION: u8 = 4;
/// The byte before each value of a key.
pub(super) const NUMBER: u8 = 0;
pub(super) const TEXT: u8 = 1;

/// A snapshot does not fit the bytes that were given for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[error("the snapshot needs {needed} bytes")]
#[non_exhaustive]
pub struct BufferTooSmall {
    /// How many it needs.
    pub needed: usize,
}

/// Counts all bytes, and writes those that fit.
struct Writer<'a> {
    buffer: &'a mut [u8],
    len: usize,
}

pub(super) fn save<P: Definition>(
    table: &Table<P, impl Slots<P>>,
    now: u64,
    buffer: &mut [u8],
) -> Result<usize, BufferTooSmall> {
    let mut out = Writer { buffer, len: 0 };
    out.put(&[VERSION]);
    out.put(&id(&P::FINGERPRINT));
    out.put(&now.to_le_bytes());
    for rule in P::RULES.iter().filter(|rule| equal_at(rule, table.rest(rule), &[]) > now) {
        out.record::<P>(rule, None, table.rest(rule), now);
    }
    for instance in table.live(now) {
        out.record(instance.rule, Some(&instance.key()), instance.memory, now);
    }
    out.put(&crc32(out.buffer.get(..out.len).unwrap_or_default()));
    if out.len <= out.buffer.len() { Ok(out.len) } else { Err(BufferTooSmall { needed: out.len }) }
}

#[expect(clippy::cast_possible_truncation, reason = "the compiler's limits keep each number within its field")]
impl Writer<'_> {
    fn put(&mut self, bytes: &[u8]) {
        let free = self.buffer.get_mut(self.len..).unwrap_or_default();
        free.iter_mut().zip(bytes).for_each(|(own, byte)| *own = *byte);
        self.len = self.len.saturating_add(bytes.len());
    }

    fn record<P: Definition>(&mut self, rule: &Rule, key: Option<&Key<P>>, memory: &[u64], now: u64) {
        self.put(&rule.by_name.to_le_bytes());
        self.put(&[key.map_or(0, |key| key.names.len() as u8)]);
        for (_, value) in key.into_iter().flat_map(Key::values) {
            match value {
                Value::Bool(value) => self.number(value.into()),
                Value::Int(number) => self.number(number),
                Value::Word(text) | Value::Text(text) => self.text(text),
            }
        }
        let word = get_or(memory, 0, 0);
        match rule.logic {
            Logic::Property(_) if end(rule, word) <= now => self.memory(0, None.into_iter()),
            Logic::Property(_) => {
                let (time, kind) = unmark(word);
                self.memory(kind as u16, rule.window.map(|_| Entry { time, amount: 1 }).into_iter());
            }
            Logic::Total(_) => {
                self.memory(0, (word > 0).then_some(Entry { time: now, amount: word as u32 }).into_iter());
            }
            Logic::Ring(shape) => {
                let counts = |entry: &Entry| entry.time.saturating_add(rule.lifetime()) > now;
                self.memory(0, Ring::new(memory, shape).entries().filter(counts));
            }
            Logic::Machine(machine) => self.memory(machine.state(word), None.into_iter()),
        }
    }

    fn number(&mut self, number: i64) {
        self.put(&[NUMBER]);
        self.put(&number.to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.put(&[TEXT]);
        self.put(&(text.len() as u16).to_le_bytes());
        self.put(text.as_bytes());
    }

    fn memory(&mut self, state: u16, entries: impl Iterator<Item = Entry> + Clone) {
        self.put(&state.to_le_bytes());
        self.put(&(entries.clone().count() as u16).to_le_bytes());
        for Entry { time, amount } in entries {
            self.put(&time.to_le_bytes());
            self.put(&amount.to_le_bytes());
        }
    }
}
