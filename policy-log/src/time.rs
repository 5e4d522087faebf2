//! Reads the cells of the time column.

use jiff::Timestamp;
use jiff::civil::{self, DateTime};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use crate::damage::text;
use crate::error::{Error, Result, quoted};

const BILLION: i128 = 1_000_000_000;

/// Why a cell is no time.
#[derive(Debug, thiserror::Error)]
enum Unparsed {
    #[error(transparent)]
    Syntax(#[from] jiff::Error),
    #[error("it names a time zone without its offset")]
    ZoneWithoutOffset,
}

type Parsed = std::result::Result<Time, Unparsed>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Time {
    pub kind: Kind,
    /// Billionths of a second since 1970, or of whatever a number counts.
    pub billionths: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A date with an offset.
    Instant,
    /// A date without one, counted as if it were UTC.
    Local,
    /// A number that is a time from 2001 to 2286 in seconds, or in milli-, micro- or nanoseconds.
    Epoch,
    /// Any other number, such as an uptime.
    Number,
    /// Such a number that could also be a date with the day or the month first, as `31122030` is.
    Digits,
}

/// A time in a column that no option picks, of which only the order matters.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    /// Otherwise it is a number of no known unit.
    is_date: bool,
    /// With the day first, and with the month first. Most times are the same both ways.
    readings: [Option<i128>; 2],
}

impl Guess {
    pub(crate) fn of(cell: &[u8]) -> Option<Self> {
        let sure = |is_date, billionths| Some(Self { is_date, readings: [Some(billionths); 2] });
        if !cell.first()?.is_ascii_digit() {
            return None;
        }
        match number(cell) {
            Some(Time { kind: Kind::Epoch, billionths }) => return sure(true, epoch_nanoseconds(billionths)?),
            Some(Time { kind: Kind::Digits, .. }) if cell.len() == 8 => return Self::two_ways(cell, ""),
            Some(time) => return sure(false, time.billionths),
            None => {}
        }
        match cell.iter().take(3).find(|byte| b"/.-".contains(byte)) {
            Some(&mark) => Self::two_ways(cell, &char::from(mark).to_string()),
            None => sure(true, standard(cell).ok()?.billionths),
        }
    }

    fn two_ways(cell: &[u8], mark: &str) -> Option<Self> {
        let read = |[first, second]: [&str; 2]| {
            let format = |clock| format!("{first}{mark}{second}{mark}%Y{clock}");
            let clocks = [" %H:%M:%S%.f", " %H:%M", "", " %I:%M:%S %p", " %I:%M %p"];
            clocks.into_iter().find_map(|clock| Some(formatted(cell, &format(clock)).ok()?.billionths))
        };
        let readings = [["%d", "%m"], ["%m", "%d"]].map(read);
        (readings != [None; 2]).then_some(Self { is_date: true, readings })
    }

    pub(crate) fn is_date(self) -> bool {
        self.is_date
    }

    /// Whether it is earlier in each way that both can be read.
    pub(crate) fn surely_precedes(self, other: Self) -> bool {
        self.always(other, i128::lt)
    }

    /// Whether it is as late or later in each way that both can be read.
    pub(crate) fn surely_follows(self, other: Self) -> bool {
        self.always(other, i128::ge)
    }

    fn always(self, other: Self, holds: fn(&i128, &i128) -> bool) -> bool {
        let both = [0, 1].map(|way| Some(holds(&self.readings[way]?, &other.readings[way]?)));
        self.is_date == other.is_date && both.contains(&Some(true)) && !both.contains(&Some(false))
    }
}

impl Kind {
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Instant => "a date with an offset",
            Self::Local => "a date without an offset",
            Self::Epoch => "an epoch number",
            Self::Number | Self::Digits => "a number of no known unit",
        }
    }
}

/// Checks a format of times, as for `strptime`.
///
/// # Errors
/// If it has no field, or could be read two ways.
pub fn check_time_format(format: &str) -> std::result::Result<(), &'static str> {
    let letters = format.split("%%").flat_map(|part| part.split('%').skip(1));
    let letters: String = letters.filter_map(|rest| rest.chars().find(char::is_ascii_alphabetic)).collect();
    if letters.is_empty() {
        return Err("write it as for strptime, such as '%d/%m/%Y %H:%M:%S'");
    }
    if letters.contains(['I', 'l']) && !letters.contains(['p', 'P']) {
        return Err("an hour of a 12-hour clock could be read two ways; add %p for AM or PM, or use %H");
    }
    Ok(())
}

pub(crate) fn parse(cell: &[u8], format: Option<&str>) -> Result<Time> {
    let parsed = match format {
        Some(format) => formatted(cell, format),
        None => number(cell).map_or_else(|| standard(cell), Ok),
    };
    parsed.or_else(|cause| Err(unreadable(text(cell)?, format, &cause.to_string())))
}

/// Nanoseconds since 1970, for the billionths of a [`Kind::Epoch`].
pub(crate) fn epoch_nanoseconds(billionths: i128) -> Option<i128> {
    let is_seconds = |unit: &i128| (BILLION * BILLION * unit..10 * BILLION * BILLION * unit).contains(&billionths);
    [1, 1_000, 1_000_000, BILLION].into_iter().find(is_seconds).map(|unit| billionths / unit)
}

/// Digits are kept exactly, for a float cannot tell this year's nanoseconds apart.
fn number(cell: &[u8]) -> Option<Time> {
    let (sign, digits) = cell.strip_prefix(b"-").map_or((1, cell), |digits| (-1, digits));
    let (whole, rest) = digits.split_at(digits.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let fraction = if rest.is_empty() { rest } else { rest.strip_prefix(b".")? };
    if !fraction.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let whole: i64 = str::from_utf8(whole).ok()?.parse().ok()?;
    let fraction = fraction.iter().chain(&[b'0'; 9]).take(9).fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0'));
    let billionths = sign * (i128::from(whole) * BILLION + fraction);
    let kind = if epoch_nanoseconds(billionths).is_some() {
        Kind::Epoch
    } else if sign > 0 && rest.is_empty() && may_be_date(whole, digits.len()) {
        Kind::Digits
    } else {
        Kind::Number
    };
    Some(Time { kind, billionths })
}

/// Whether so many digits could be a day and a month in either order, a year, and perhaps a time of day.
/// A spreadsheet drops a first zero.
fn may_be_date(number: i64, digits: usize) -> bool {
    let (day_and_month, year) = match digits {
        5 | 6 => (number / 100, 2000),
        7 | 8 => (number / 10_000, number % 10_000),
        11 | 12 => (number / 100_000_000, number / 10_000 % 10_000),
        13 | 14 => (number / 10_000_000_000, number / 1_000_000 % 10_000),
        _ => return false,
    };
    let first = day_and_month / 100;
    let second = day_and_month % 100;
    (1900..2100).contains(&year) && (1..=12).contains(&first.min(second)) && first.max(second) <= 31
}

/// RFC 3339, or what databases make of it.
fn standard(cell: &[u8]) -> Parsed {
    rfc_3339(cell).or_else(|cause| {
        // BigQuery's, SQL Server's, Snowflake's and Go's, and then those with slashes.
        const FORMATS: [&str; 7] = [
            "%F %T%.f UTC",
            "%F %T%.f %:z",
            "%F %T%.f %z",
            "%F %T%.f %z UTC",
            "%F %T%.f Z",
            "%Y/%m/%d %T%.f",
            "%Y/%m/%d",
        ];
        let read = |format: &str| {
            let time = formatted(cell, format).ok().filter(|_| cell.iter().take(4).all(u8::is_ascii_digit))?;
            Some(if format.ends_with(['C', 'Z']) { Time { kind: Kind::Instant, ..time } } else { time })
        };
        FORMATS.into_iter().find_map(read).ok_or(cause)
    })
}

fn rfc_3339(cell: &[u8]) -> Parsed {
    let pieces = Pieces::parse(cell)?;
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or(civil::Time::midnight()));
    dated(clock, pieces.to_numeric_offset(), pieces.time_zone_annotation().is_some())
}

fn formatted(cell: &[u8], format: &str) -> Parsed {
    let parts = strtime::parse(format, cell)?;
    if let Some(instant) = parts.timestamp() {
        let fraction = parts.subsec_nanosecond().filter(|_| instant.subsec_nanosecond() == 0).unwrap_or(0);
        return Ok(Time { kind: Kind::Instant, billionths: instant.as_nanosecond() + i128::from(fraction) });
    }
    let clock = parts.to_datetime()?;
    dated(clock, parts.offset(), parts.iana_time_zone().is_some())
}

fn dated(clock: DateTime, offset: Option<Offset>, names_zone: bool) -> Parsed {
    if names_zone && offset.is_none() {
        return Err(Unparsed::ZoneWithoutOffset);
    }
    let instant: Timestamp = offset.unwrap_or(Offset::UTC).to_timestamp(clock)?;
    Ok(Time { kind: if offset.is_some() { Kind::Instant } else { Kind::Local }, billionths: instant.as_nanosecond() })
}

#[cold]
fn unreadable(cell: &str, format: Option<&str>, cause: &str) -> Error {
    let time = quoted(cell);
    let cause = cause.chars().take(300).collect::<String>();
    if let Some(format) = format {
        let problem = format!("the time {time} does not fit the format {}: {cause}", quoted(format));
        return Error::new(problem, "correct the time or `--time-format`, which needs a year, a month and a day");
    }
    let date = cell.split([' ', 'T', ',']).next().unwrap_or_default();
    let parts: Vec<&str> = date.split(['/', '.', '-']).collect();
    let is_month = |part: &str| matches!(part.parse(), Ok(1..=12_u8));
    match parts[..] {
        [first, second, year] if is_month(first) && is_month(second) => {
            let mark = &date[first.len()..=first.len()];
            let year = if year.len() == 2 { "%y" } else { "%Y" };
            Error::new(
                format!("the date in {time} could be read two ways, with the day or the month first"),
                format!("pass `--time-format`, beginning with '%d{mark}%m{mark}{year}' or '%m{mark}%d{mark}{year}'"),
            )
        }
        [year, ..] if year.len() == 4 && date.contains('-') => Error::new(
            format!("the time {time} is not RFC 3339: {cause}"),
            "correct it, or say how it is written, as in `--time-format '%Y-%m-%d %H.%M.%S'`",
        ),
        _ => Error::new(
            format!("the time {time} is neither RFC 3339 nor an epoch number"),
            "say how it is written, as in `--time-format '%d/%m/%Y %H:%M:%S'`",
        ),
    }
}
