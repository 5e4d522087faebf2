//! Holds every row until the log ends, and gives them back in the order of their times.
//!
//! A row takes 28 bytes, for its cells are interned, and the sort works in place.

use std::borrow::Borrow;
use std::hash::Hash;

use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::extras::Extras;
use crate::file::LogFile;
use crate::row::Row;
use crate::time::{self, Kind, Time};

/// A time has 94 bits: those of an `i64`, and 30 for its billionths. This makes it positive.
const BIAS: i128 = 1 << 94;

/// The fields are in the order that sorts them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// Its last bit says that the unit is still to be applied.
    time: [u32; 3],
    /// How many rows came before it. That breaks ties, and tells the file.
    index: u32,
    line: u32,
    key: u32,
    payload: u32,
}

const _: () = assert!(size_of::<Entry>() == 28);

#[derive(Default)]
pub(crate) struct Timeline {
    entries: Vec<Entry>,
    /// The index of each file's first row.
    starts: Vec<usize>,
    keys: Interner<[u8]>,
    payloads: Interner<Payload>,
    /// A row's, kept to spare allocating.
    payload: Payload,
    /// The kinds of time that were met.
    kinds: Vec<Kind>,
    /// When the user says that the log ends.
    until: Option<Time>,
}

/// The cells that many rows have in common.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Payload {
    event: Vec<u8>,
    state: Vec<u8>,
    guards: Vec<Option<bool>>,
    extras: Option<Box<Extras>>,
}

impl Timeline {
    pub(crate) fn new(until: Option<Time>) -> Self {
        Self { until, ..Self::default() }
    }

    pub(crate) fn begin_file(&mut self) {
        self.starts.push(self.entries.len());
    }

    pub(crate) fn push(&mut self, time: Time, row: &Row<'_>) -> Result<()> {
        if !self.kinds.contains(&time.kind) {
            self.compare(time.kind, "an earlier one")?;
            self.kinds.push(time.kind);
        }
        let (Ok(index), Ok(line)) = (u32::try_from(self.entries.len()), u32::try_from(row.line)) else {
            let problem = format!("`--time-column` orders at most {} rows or lines", u32::MAX);
            return Err(Error::new(problem, "split the log by its keys"));
        };
        row.event.clone_into(&mut self.payload.event);
        row.state.clone_into(&mut self.payload.state);
        row.guards.clone_into(&mut self.payload.guards);
        self.payload.extras = row.extras.cloned().map(Box::new);
        let key = self.keys.number(row.key);
        let payload = self.payloads.number(&self.payload);
        self.entries.push(Entry { time: pack(time.billionths, time.kind == Kind::Epoch), index, line, key, payload });
        Ok(())
    }

    /// Refuses a kind of time that cannot be compared with the earlier ones.
    fn compare(&self, kind: Kind, whose: &str) -> Result<()> {
        let is_number = |kind| matches!(kind, Kind::Epoch | Kind::Number | Kind::Digits);
        let is_instant = |kind| matches!(kind, Kind::Epoch | Kind::Instant);
        let is_comparable =
            |other| other == kind || is_number(kind) && is_number(other) || is_instant(kind) && is_instant(other);
        if let Some(other) = self.kinds.iter().find(|&&other| !is_comparable(other)) {
            let this = kind.description();
            let other = other.description();
            return Err(Error::new(
                format!("this time is {this} and {whose} is {other}, so their order could be read two ways"),
                "write all the times alike, best with an offset, as in 2031-03-01T09:00:00Z",
            ));
        }
        Ok(())
    }

    /// Gives the time at which the log ends, if its times have a unit. Rows of equal time keep the order of the log,
    /// which is in doubt if that is newest first, unless it `trusts_order`.
    pub(crate) fn replay(
        mut self,
        files: &[LogFile<'_>],
        trusts_order: bool,
        mut sink: impl FnMut(&Row<'_>) -> Result<()>,
    ) -> Result<Option<i128>> {
        let Some(first) = self.entries.first() else { return Ok(None) };
        if self.kinds == [Kind::Digits] {
            let error = Error::new(
                "every time could be a number, or a date with the day or the month first",
                "pass `--time-format`, such as '%d%m%Y', '%m%d%Y' or '%y%m%d', or '%s' for a number of seconds",
            );
            return Err(self.blame(first, files, error));
        }
        // Beside other numbers, one that looks like an epoch is only a larger number.
        let has_units = !self.kinds.iter().any(|kind| matches!(kind, Kind::Number | Kind::Digits));
        let scaled = |billionths| time::epoch_nanoseconds(billionths).filter(|_| has_units).unwrap_or(billionths);
        for entry in self.entries.iter_mut().filter(|entry| entry.time[2] & 1 == 1) {
            entry.time = pack(scaled(unpack(entry.time)), false);
        }
        if !trusts_order {
            self.check_ties(files)?;
        }
        self.entries.sort_unstable();
        let last = &self.entries[self.entries.len() - 1];
        let mut end = unpack(last.time);
        if let Some(Time { kind, billionths }) = self.until {
            self.compare(kind, "the log's").map_err(|error| error.at("`--until`"))?;
            let until = if kind == Kind::Epoch { scaled(billionths) } else { billionths };
            if until < end {
                let help = "give the time at which the log ends, or leave out the flag";
                return Err(self.blame(last, files, Error::new("the row is later than `--until`", help)));
            }
            end = until;
        }
        let keys = std::mem::take(&mut self.keys).into_list();
        let payloads = std::mem::take(&mut self.payloads).into_list();
        for entry in &self.entries {
            let Payload { event, state, guards, extras } = &payloads[entry.payload as usize];
            let key = &keys[entry.key as usize];
            let time = unpack(entry.time);
            let time = has_units.then_some(&time);
            sink(&Row {
                file: self.file_of(entry),
                line: entry.line.into(),
                event,
                key,
                state,
                guards,
                time,
                extras: extras.as_deref(),
            })?;
        }
        Ok(has_units.then_some(end))
    }

    /// In a file that is newest first, nothing says which of a key's two rows of one time came first.
    fn check_ties(&self, files: &[LogFile<'_>]) -> Result<()> {
        let ends = self.starts.iter().skip(1).copied().chain([self.entries.len()]);
        for entries in self.starts.iter().zip(ends).map(|(&start, end)| &self.entries[start..end]) {
            let [first, .., last] = entries else { continue };
            if first.time == last.time || !entries.is_sorted_by(|a, b| a.time >= b.time) {
                continue;
            }
            for tied in entries.chunk_by(|a, b| a.time == b.time).filter(|tied| tied.len() > 1) {
                let mut by_key: HashMap<u32, &Entry> = HashMap::default();
                for entry in tied {
                    // The elements of one array came in its order.
                    let is_in_doubt = |other: &&Entry| {
                        other.payload != entry.payload
                            && (other.line != entry.line || files[self.file_of(entry)].columns.each.is_empty())
                    };
                    if let Some(other) = by_key.insert(entry.key, entry).filter(is_in_doubt) {
                        let line = other.line;
                        let error = Error::new(
                            format!(
                                "the log is newest first, and line {line} has the same time, so either may be the earlier"
                            ),
                            "export it oldest first, or pass `--file-order` if rows of equal time happened as they stand",
                        );
                        return Err(self.blame(entry, files, error));
                    }
                }
            }
        }
        Ok(())
    }

    fn file_of(&self, entry: &Entry) -> usize {
        self.starts.partition_point(|&start| start <= entry.index as usize) - 1
    }

    fn blame(&self, entry: &Entry, files: &[LogFile<'_>], error: Error) -> Error {
        error.at_line(entry.line.into()).at(files[self.file_of(entry)].name)
    }
}

#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it cuts a positive number into words")]
fn pack(billionths: i128, is_epoch: bool) -> [u32; 3] {
    let bits = (billionths + BIAS) << 1 | i128::from(is_epoch);
    [(bits >> 64) as u32, (bits >> 32) as u32, bits as u32]
}

fn unpack(words: [u32; 3]) -> i128 {
    (words.into_iter().fold(0, |bits, word| bits << 32 | i128::from(word)) >> 1) - BIAS
}

/// Gives each distinct value a number.
struct Interner<T: ToOwned + ?Sized>(HashMap<T::Owned, u32>);

impl<T: ToOwned + ?Sized> Default for Interner<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: ToOwned<Owned: Eq + Hash + Borrow<T>> + Eq + Hash + ?Sized> Interner<T> {
    fn number(&mut self, value: &T) -> u32 {
        self.0.get(value).copied().unwrap_or_else(|| {
            let number = u32::try_from(self.0.len()).expect("there are no more values than rows");
            self.0.insert(value.to_owned(), number);
            number
        })
    }

    fn into_list(self) -> Vec<T::Owned> {
        let mut numbered: Vec<_> = self.0.into_iter().collect();
        numbered.sort_unstable_by_key(|&(_, number)| number);
        numbered.into_iter().map(|(value, _)| value).collect()
    }
}
