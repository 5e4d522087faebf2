//! Reads a gate's snapshot, which may be damaged, forged, or of another version.

use core::time::Duration;

use super::clock::{Clock, LATEST, microseconds};
use super::definition::{Array, Definition, Version, named};
use super::memory::{MARKED, USED, equal_at, mark};
use super::plan::Probe;
use super::ring::{Entry, Ring};
use super::rules::{Logic, Relation, Rule};
use super::save::{NUMBER, TEXT, VERSION};
use super::table::{Slots, Table};
use crate::RestoreError::{self, Corrupt};
use crate::Symbol;
use crate::crc::crc32;

/// A rule has no more keys.
const MOST_KEYS: usize = 4;

#[derive(Clone, Copy)]
enum Stored<'a> {
    Number(i64),
    Text(&'a str),
}

/// One instance, or a rule's rest. Its entries are in order, none is later than the snapshot, and their sum fits 32 bits.
struct Record<'a> {
    rule: u16,
    key: [Option<Stored<'a>>; MOST_KEYS],
    state: u16,
    entries: &'a [[u8; 12]],
}

/// More than a century, such as `Duration::MAX`, only ends every window. It would otherwise use up the clock.
fn downtime<P: Definition>(elapsed: Duration) -> u64 {
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    let longest = P::RULES.iter().filter_map(|rule| rule.window).max().unwrap_or(0);
    microseconds(elapsed).min(if elapsed > CENTURY { longest.saturating_add(1) } else { LATEST })
}

/// Fills an empty table.
pub(super) fn restore<P: Definition>(
    table: &mut Table<P, impl Slots<P>>,
    bytes: &[u8],
    elapsed: Duration,
    reading: Duration,
) -> Result<Clock, RestoreError> {
    let (version, mut bytes) = open::<P>(bytes)?;
    let saved_at = take(&mut bytes).map(u64::from_le_bytes).filter(|&time| time <= LATEST).ok_or(Corrupt)?;
    let clock = Clock::showing(saved_at.saturating_add(downtime::<P>(elapsed)), reading);
    let now = clock.at(reading);
    let mut has_had_a_key = false;
    let mut lacking = 0_usize;
    let mut latest_lacking = None;
    while !bytes.is_empty() {
        let record = Record::read(&mut bytes, saved_at).filter(|record| record.rule < version.rules).ok_or(Corrupt)?;
        let keys = record.key.iter().flatten().count();
        // Whether an instance needs a slot depends on its rest, so those come first.
        if keys == 0 && has_had_a_key {
            return Err(Corrupt);
        }
        has_had_a_key = keys > 0;
        let first = version.kept.partition_point(|&(old, _)| old < record.rule);
        for &(_, number) in version.kept.iter().skip(first).take_while(|&&(old, _)| old == record.rule) {
            let rule = P::RULES.get(usize::from(number)).ok_or(Corrupt)?;
            if keys == 0 && rule.rest_moves && table.rest(rule).first() == Some(&0) {
                record.write(rule, table.rest_mut(rule)).ok_or(Corrupt)?;
            } else if keys > 0 && keys == rule.keys.len() {
                let mut memory = P::Words::ZERO;
                record.write(rule, memory.as_mut()).ok_or(Corrupt)?;
                if equal_at(rule, memory.as_ref(), table.rest(rule)) > now {
                    let probe = record.probe(table, number, rule)?;
                    let is_placed = place(table, rule, &probe, &memory, now)?;
                    // The instances of one slot are saved one after the other.
                    let key = Some((rule.group, probe.bytes));
                    if !is_placed && latest_lacking != key {
                        latest_lacking = key;
                        lacking = lacking.saturating_add(1);
                    }
                }
            } else {
                return Err(Corrupt);
            }
        }
    }
    match lacking {
        0 => Ok(clock),
        _ => Err(RestoreError::TooFewSlots { needed: lacking.saturating_add(table.capacity as usize) }),
    }
}

/// The version that wrote the bytes, and what is between its id and the checksum.
fn open<P: Definition>(bytes: &[u8]) -> Result<(&'static Version, &[u8]), RestoreError> {
    if !bytes.is_empty() && [0, 0xff].iter().any(|blank| bytes.iter().all(|byte| byte == blank)) {
        return Err(RestoreError::Erased);
    }
    // The checksum comes first, so that a flipped bit never passes for another version or policy.
    let (mut body, _) = bytes.split_last_chunk().filter(|(body, crc)| crc32(body) == **crc).ok_or(Corrupt)?;
    let [format, policy @ ..] = take::<10>(&mut body).ok_or(Corrupt)?;
    let other = RestoreError::OtherPolicy { fingerprint_prefix: policy };
    match (format, P::VERSIONS.iter().find(|version| version.policy == policy)) {
        (VERSION, Some(version)) if version.is_refused => Err(RestoreError::RefusedState),
        (VERSION, Some(version)) => Ok((version, body)),
        (1 | 2 | VERSION, _) => Err(other),
        (found, _) => Err(RestoreError::UnknownVersion { found }),
    }
}

/// Puts a live instance into the slot of its key, and says whether there was one.
fn place<P: Definition>(
    table: &mut Table<P, impl Slots<P>>,
    rule: &Rule,
    probe: &Probe<P>,
    memory: &P::Words,
    now: u64,
) -> Result<bool, RestoreError> {
    let slot = match table.find(rule.group, probe) {
        Some(slot) if equal_at(rule, table.memory(slot, rule), table.rest(rule)) > now => return Err(Corrupt),
        Some(slot) => slot,
        None if table.vacancies() == 0 => return Ok(false),
        None => table.insert(rule.group, probe, now).ok_or(Corrupt)?,
    };
    let words = memory.as_ref().iter().take(rule.words());
    table.memory_mut(slot, rule).iter_mut().zip(words).for_each(|(own, word)| *own = *word);
    table.settle(slot, now);
    Ok(true)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, others) = bytes.split_first_chunk()?;
    *bytes = others;
    Some(*first)
}

impl<'a> Record<'a> {
    fn read(bytes: &mut &'a [u8], saved_at: u64) -> Option<Self> {
        let rule = u16::from_le_bytes(take(bytes)?);
        let [keys] = take(bytes)?;
        let mut key = [None; MOST_KEYS];
        for value in key.get_mut(..keys.into())? {
            *value = Some(match take(bytes)? {
                [NUMBER] => Stored::Number(i64::from_le_bytes(take(bytes)?)),
                [TEXT] => {
                    let len = u16::from_le_bytes(take(bytes)?);
                    Stored::Text(str::from_utf8(bytes.split_off(..usize::from(len))?).ok()?)
                }
                _ => return None,
            });
        }
        let state = u16::from_le_bytes(take(bytes)?);
        let count = usize::from(u16::from_le_bytes(take(bytes)?));
        let record = Self { rule, key, state, entries: bytes.split_off(..count.checked_mul(12)?)?.as_chunks().0 };
        let are_in_order = record.entries().map(|entry| entry.time).chain([saved_at]).is_sorted();
        (are_in_order && record.entries().all(|entry| entry.amount > 0) && record.sum().is_some()).then_some(record)
    }

    /// Its key, as the rule at this place in the text spells it.
    fn probe<P: Definition>(
        &self,
        table: &Table<P, impl Slots<P>>,
        number: u16,
        rule: &Rule,
    ) -> Result<Probe<P>, RestoreError> {
        let mut probe = Probe::EMPTY;
        let mut writer = probe.writer();
        for (key, stored) in rule.keys.iter().zip(self.key.iter().flatten()) {
            let value = match *stored {
                Stored::Number(number) => key.kind.of_number(number),
                Stored::Text(text) => key.kind.of_text(text),
            };
            let misfit = || RestoreError::KeyDoesNotFit { rule: named::<P>(number).map_or("", Symbol::name) };
            writer.value(key.kind, value.ok_or_else(misfit)?);
        }
        table.hash(&mut probe);
        Ok(probe)
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        let entry = |&[time @ .., a, b, c, d]: &[u8; 12]| Entry {
            time: u64::from_le_bytes(time),
            amount: u32::from_le_bytes([a, b, c, d]),
        };
        self.entries.iter().map(entry)
    }

    fn sum(&self) -> Option<u32> {
        self.entries().try_fold(0_u32, |sum, entry| sum.checked_add(entry.amount))
    }

    /// Writes it over a memory at its start, unless `rule` has no such state.
    fn write(&self, rule: &Rule, memory: &mut [u64]) -> Option<()> {
        *memory.first_mut()? = match (rule.logic, u64::from(self.state), self.entries.len()) {
            (Logic::Property(_), 0, 0) => 0,
            (Logic::Property(_), kind @ MARKED, times) | (Logic::Property(Relation::Undoable), kind @ USED, times)
                if times == usize::from(rule.window.is_some()) =>
            {
                mark(self.entries().next().map_or(0, |entry| entry.time), kind)
            }
            (Logic::Total(_), 0, _) => self.sum()?.into(),
            (Logic::Ring(shape), 0, _) => {
                self.entries().for_each(|entry| Ring::new(&mut *memory, shape).restore(entry));
                return Some(());
            }
            (Logic::Machine(machine), _, 0) if usize::from(self.state) < machine.states => {
                machine.word(self.state.into())
            }
            _ => return None,
        };
        Some(())
    }
}
