//! Notices times that run backwards within a key, in a column that no option picks.
//!
//! While a whole log runs forwards, so does each key, and comparing a row's text with the one before is enough.
//! Only when that fails does each key get its latest time, for which the earlier rows are read again.

use foldhash::HashMap;

use crate::error::{Error, Result, quoted};
use crate::time::Guess;

/// Names that say when a row happened, the surest first.
const NAMES: [&str; 8] = ["timestamp", "timetimestamp", "time", "datetime", "eventtime", "ts", "t", "date"];

/// Units of a duration, without a last `s`.
const UNITS: [&str; 14] = ["", "n", "u", "µ", "m", "msec", "sec", "second", "min", "minute", "h", "hour", "d", "day"];
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Why the order of the log cannot be taken for that of its times.
pub(crate) enum Disorder {
    /// This line has a later time of the row's key.
    Backwards(u64),
    Unreadable,
}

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
        let is_plain = name.ends_with("timestamp") || name.ends_with("edat");
        let rank = match NAMES.iter().position(|known| *known == name) {
            Some(rank) if cell.is_empty() || Guess::of(cell).is_some() => rank,
            Some(rank) if may_be_time(cell) && (name != "t" || has_clock(cell)) => rank,
            _ if is_date && hints => NAMES.len(),
            _ if is_date && cell.contains(&b':') => NAMES.len() + 1,
            _ if Guess::of(cell).is_some() => return None,
            // A name such as `response_time` needs a date beside it, for `00:00:02` may be how long something took.
            _ if is_plain && may_be_time(cell) || hints && has_date_and_clock(cell) => NAMES.len() + 2,
            _ => return None,
        };
        Some((rank, place))
    };
    cells.filter_map(rank).min().map(|(_, place)| place)
}

/// Whether a cell that cannot be read may say when something happened, unlike `n/a` or `12 ms`.
fn may_be_time(cell: &[u8]) -> bool {
    let is_unit = |word: &String| UNITS.contains(&word.strip_suffix('s').unwrap_or(word));
    let words = words(cell);
    let is_duration = !words.is_empty() && words.iter().all(is_unit) && !cell.contains(&b':') && !has_date(cell);
    cell.iter().any(u8::is_ascii_digit) && !is_duration
}

/// As in `9:04`, and unlike the colon of a JSON object.
fn has_clock(cell: &[u8]) -> bool {
    cell.windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b':')
}

fn has_date_and_clock(cell: &[u8]) -> bool {
    has_date(cell) && (has_clock(cell) || cell.split(|&byte| byte == b'.').count() > 2)
}

/// Whether it has the name of a month, or three numbers as in `2031-03-01`.
fn has_date(cell: &[u8]) -> bool {
    let is_numeric = |part: &[u8]| part.split(|byte| b"-/".contains(byte)).filter(|it| !it.is_empty()).count() == 3;
    words(cell).iter().any(|word| MONTHS.iter().any(|month| word.starts_with(month)))
        || cell.split(|byte| !byte.is_ascii_digit() && !b"-/".contains(byte)).any(is_numeric)
}

/// In lower case.
fn words(cell: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(cell);
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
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

    /// Takes the time of the row that follows `rows` others.
    #[inline]
    pub(crate) fn check(&mut self, time: &[u8], key: &[u8], line: u64, rows: u64) -> Result<Option<Disorder>> {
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

    fn check_parsed(&mut self, time: &[u8], key: &[u8], line: u64, rows: u64) -> Result<Option<Disorder>> {
        let Some(guess) = Guess::of(time) else { return Ok(may_be_time(time).then_some(Disorder::Unreadable)) };
        if let Some(reread) = self.reread {
            if self.previous.is_empty() || Guess::of(&self.previous).is_some_and(|it| guess.surely_follows(it)) {
                time.clone_into(&mut self.previous);
                return Ok(None);
            }
            self.latest = reread(rows)?;
            self.reread = None;
        }
        match self.latest.get_mut(key) {
            Some((latest, line)) if guess.surely_precedes(*latest) => return Ok(Some(Disorder::Backwards(*line))),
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

#[cold]
pub(crate) fn unreadable(column: &str, time: &[u8]) -> Error {
    Error::new(
        format!(
            "the time {} in {} cannot be read, so the order of the rows is not known",
            quoted(&String::from_utf8_lossy(time)),
            quoted(column)
        ),
        format!(
            "pass `--time-column '{column}'` with `--time-format` to order the rows by it, or `--file-order` if they \
             happened as they stand"
        ),
    )
}
