//! The `csv` reader, with true line numbers, a bound on memory, and no patience for an open quote.

use std::io::{self, Read, Take};

use csv::{ByteRecord, ReaderBuilder};

use crate::damage;
use crate::error::{Error, Result};
use crate::limits::{BUFFER_BYTES, MAX_LINE_BYTES};
use crate::quotes::Shape;
use crate::rewind::Rewind;

/// How much the parser may take in for one row. It reads ahead, so this is not the exact limit.
const ROW_ALLOWANCE: u64 = 2 * MAX_LINE_BYTES;
/// How much more than a file's own length may be read again after torn lines. Without a bound, a file in which every
/// line leaves a quote open would take quadratic time.
const REREAD_BYTES: u64 = 16 * MAX_LINE_BYTES;

pub(crate) enum Next {
    Row,
    /// Where this row ends is not known.
    Broken(Error),
    End,
}

struct Position {
    byte: u64,
    line: u64,
}

pub(crate) struct Records<R> {
    parser: csv::Reader<Take<Rewind<R>>>,
    shape: Shape,
    trusts_quotes: bool,
    /// The offset and the number of lines before the parser's first byte.
    origin: Position,
    /// Where the latest row begins, as the parser counts.
    start: Position,
    /// How many bytes were read a second time after torn lines.
    reread: u64,
}

pub(crate) fn parser(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

impl<R: Read> Records<R> {
    /// `reader` is in line `line`.
    pub(crate) fn new(reader: Rewind<R>, line: u64, delimiter: u8, trusts_quotes: bool) -> Self {
        let origin = Position { byte: reader.offset(), line: line - 1 };
        let parser = parser(delimiter).buffer_capacity(BUFFER_BYTES).from_reader(reader.take(ROW_ALLOWANCE));
        let shape = Shape { delimiter, width: None, is_spaced: false };
        Self { parser, shape, trusts_quotes, origin, start: Position { byte: 0, line: 1 }, reread: 0 }
    }

    /// Rows can be read again only if `is_keeping`.
    pub(crate) fn begin_rows(&mut self, header: &ByteRecord, is_keeping: bool) {
        self.shape.width = Some(header.len());
        self.shape.is_spaced = header.iter().any(|name| name.starts_with(b" "));
        if !is_keeping {
            self.parser.get_mut().get_mut().stop_keeping();
        }
    }

    pub(crate) fn delimiter(&self) -> u8 {
        self.shape.delimiter
    }

    /// The line that the latest row starts on.
    pub(crate) fn line(&self) -> u64 {
        self.origin.line + self.start.line
    }

    /// The stream, back at the start of the latest row.
    pub(crate) fn into_reader(self) -> Rewind<R> {
        let mut reader = self.parser.into_inner().into_inner();
        reader.go_to(self.origin.byte + self.start.byte);
        reader
    }

    /// Goes on after a bad row: behind its NUL bytes, or else on its second line if it `is_torn`.
    /// A line that is torn inside quotes has taken in the rows after it.
    #[cold]
    pub(crate) fn recover(self, is_torn: bool) -> Result<Self> {
        let offset = self.origin.byte + self.start.byte;
        let first_line = self.parser.get_ref().get_ref().line_at(offset);
        let hole_end = damage::hole_end(first_line);
        let is_one_line = self.parser.position().line() == self.start.line + 1 && !self.has_run_out();
        if hole_end.is_none() && (is_one_line || !is_torn) {
            return Ok(self);
        }
        let line = self.line();
        let reread = self.reread + self.parser.position().byte() - self.start.byte;
        if reread > offset + REREAD_BYTES {
            let help = "mend the double quotes, or export the log again";
            return Err(Error::new("too many lines leave a quote open to tell the rows apart", help).at_line(line));
        }
        let Self { shape, trusts_quotes, .. } = self;
        let mut reader = self.into_reader();
        match hole_end {
            Some(end) => reader.go_to(offset + end as u64),
            None => reader.skip_line()?,
        }
        Ok(Self {
            shape,
            reread,
            ..Self::new(reader, line + u64::from(hole_end.is_none()), shape.delimiter, trusts_quotes)
        })
    }

    fn has_run_out(&self) -> bool {
        self.parser.get_ref().limit() == 0 || self.parser.get_ref().get_ref().has_ended()
    }

    /// Reads the next row that is not blank.
    #[expect(clippy::inline_always, reason = "a call for each row shows in the benchmark")]
    #[inline(always)]
    pub(crate) fn next(&mut self, record: &mut ByteRecord) -> Result<Next> {
        loop {
            let first_line = self.parser.position().line();
            let first_byte = self.parser.position().byte();
            let reader = self.parser.get_mut();
            reader.set_limit(ROW_ALLOWANCE);
            if reader.get_ref().is_keeping() {
                reader.get_mut().forget(self.origin.byte + first_byte);
            }
            let found = self.parser.read_byte_record(record).map_err(io::Error::from)?;
            let is_cut = self.parser.get_ref().limit() == 0;
            let has_ended = self.parser.get_ref().get_ref().has_ended();
            if !found && !is_cut {
                return Ok(Next::End);
            }
            // The parser skips empty lines without a word, and a quoted cell may hold line breaks.
            self.start = Position { byte: first_byte, line: first_line };
            if is_cut || self.parser.position().line() != first_line + 1 {
                let inside = memchr::memchr_iter(b'\n', record.as_slice()).count() as u64;
                let line = self.parser.position().line() - inside - u64::from(!is_cut && !has_ended);
                self.start = Position { byte: first_byte + (line - first_line), line };
                if inside > 0
                    && !is_cut
                    && !has_ended
                    && !self.trusts_quotes
                    && let Some(error) = self.shape.stray_quotes(record, self.line())
                {
                    return Ok(Next::Broken(error));
                }
            }
            if is_cut || self.parser.position().byte() - self.start.byte > MAX_LINE_BYTES + 1 {
                let help = "a log has one event in each row; look for a double quote that is never closed";
                return Ok(Next::Broken(Error::new("the row is longer than 1 MiB", help)));
            }
            // Every line has an end, so only an open quote makes the parser run into the end of the file.
            if has_ended {
                return Ok(Next::Broken(damage::torn("a double quote in this row is never closed")));
            }
            // Most rows begin with a letter or a digit, which settles it at once.
            if record.as_slice().first().is_some_and(u8::is_ascii_alphanumeric) || !is_blank(record) {
                return Ok(Next::Row);
            }
        }
    }
}

#[cold]
fn is_blank(record: &ByteRecord) -> bool {
    record.iter().all(|cell| trim(cell).is_empty())
}

/// A cell without the white space around it.
#[inline]
pub(crate) fn trim(cell: &[u8]) -> &[u8] {
    let is_tight = cell.first().is_none_or(u8::is_ascii_graphic) && cell.last().is_none_or(u8::is_ascii_graphic);
    if is_tight { cell } else { trim_slowly(cell) }
}

#[cold]
fn trim_slowly(cell: &[u8]) -> &[u8] {
    let Ok(text) = str::from_utf8(cell) else { return cell.trim_ascii() };
    // The parser takes quotes for part of the cell when a space comes before them.
    let inside = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|_| !text.starts_with('"')).unwrap_or(text).trim().as_bytes()
}
