//! Notices times that run backwards within a key, in a column that no option picks.
//!
//! While a whole log runs forwards, so does each key, and comparing a row's text with the one before is enough.
//! Only when that fails does each key get its latest time, for which the earlier rows are read again.

use foldhash::HashMap;

use crate::error::{Error, Result, quoted};
use crate::time::Guess;

/// Names that say when a row happened, the surest first.
const NAMES: [&str; 8] = ["timestamp", "timetimestamp", "time", "datetime", "eventtime", "ts", "t", "date"];

/// For each key, its latest time and that row's line.
pub(crate) type Latest = HashMap<Box<[u8]>, (Guess, u64)>;

/// Gives the times of the keys after so many rows.
type Reread<'a> = &'a dyn Fn(u64) -> Result<Latest>;

pub(crate) struct Order<'a> {
    /// `None` once `latest` is kept.
    reread: Option<Reread<'a>>,
    /// The latest time of the log, as written.
    previous: Vec<u8>,
    latest: Latest,
}

/// The place of the column that most likely says when a row happened, among the names and cells of a first row.
pub(crate) fn time_column<'c>(cells: impl Iterator<Item = (usize, &'c str, &'c [u8])>) -> Option<usize> {
    let rank = |(place, name, cell): (usize, &str, &[u8])| {
        let name = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let is_date = Guess::of(cell).is_some_and(Guess::is_date);
        let hints = ["time", "stamp", "date", "edat"].iter().any(|hint| name.contains(hint));
        let rank = match NAMES.iter().position(|known| *known == name) {
            Some(rank) if cell.is_empty() || Guess::of(cell).is_some() => rank,
            _ if is_date && hints => NAMES.len(),
            _ if is_date && cell.contains(&b':') => NAMES.len() + 1,
            _ => return None,
        };
        Some((rank, place))
    };
    cells.filter_map(rank).min().map(|(_, place)| place)
}

impl<'a> Order<'a> {
    /// For a log that cannot be read twice.
    pub(crate) fn by_key() -> Self {
        Self { reread: None, previous: Vec::new(), latest: Latest::default() }
    }

    pub(crate) fn lazy(reread: Reread<'a>) -> Self {
        Self { reread: Some(reread), ..Self::by_key() }
    }

    pub(crate) fn into_latest(self) -> Latest {
        self.latest
    }

    /// Takes the time of the row that follows `rows` others. Gives the line of a later time of its key, if any.
    #[inline]
    pub(crate) fn check(&mut self, time: &[u8], key: &[u8], line: u64, rows: u64) -> Result<Option<u64>> {
        if self.reread.is_some() && time.len() == self.previous.len() {
            let order = time.cmp(&self.previous);
            if order.is_eq() {
                return Ok(None);
            } else if order.is_gt() && sorts_as_text(time, &self.previous) {
                self.previous.copy_from_slice(time);
                return Ok(None);
            }
        }
        self.check_parsed(time, key, line, rows)
    }

    fn check_parsed(&mut self, time: &[u8], key: &[u8], line: u64, rows: u64) -> Result<Option<u64>> {
        let Some(guess) = Guess::of(time) else { return Ok(None) };
        if let Some(reread) = self.reread {
            if self.previous.is_empty() || Guess::of(&self.previous).is_some_and(|it| guess.surely_follows(it)) {
                time.clone_into(&mut self.previous);
                return Ok(None);
            }
            self.latest = reread(rows)?;
            self.reread = None;
        }
        match self.latest.get_mut(key) {
            Some((latest, line)) if guess.surely_precedes(*latest) => return Ok(Some(*line)),
            Some(entry) => *entry = (guess, line),
            None => drop(self.latest.insert(key.into(), (guess, line))),
        }
        Ok(None)
    }
}

/// Whether two times of one length begin with their year or are numbers, and end in the same offset.
#[inline]
fn sorts_as_text(time: &[u8], other: &[u8]) -> bool {
    let is_plain = |time: &[u8]| time.first_chunk::<4>().is_some_and(|year| year.iter().all(u8::is_ascii_digit));
    let (Some(end), Some(other_end)) = (time.last_chunk::<6>(), other.last_chunk::<6>()) else { return false };
    let offset = end.iter().position(|byte| matches!(byte, b'+' | b'-')).unwrap_or(end.len());
    is_plain(time) && is_plain(other) && (offset == end.len() || end[offset..] == other_end[offset..])
}

#[cold]
pub(crate) fn backwards(column: &str, key: &[u8], earlier_line: u64, has_several_files: bool) -> Error {
    let key = String::from_utf8_lossy(key);
    let within = if key.is_empty() { String::new() } else { format!(" within the key {}", quoted(&key)) };
    let file = if has_several_files { " of this or an earlier file" } else { "" };
    Error::new(
        format!(
            "the time in {} runs backwards{within}: it is before that of line {earlier_line}{file}",
            quoted(column)
        ),
        format!(
            "pass `--time-column '{column}'` to order the rows by it, or `--file-order` if they happened as they stand"
        ),
    )
}
