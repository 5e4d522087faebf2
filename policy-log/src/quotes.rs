//! Tells two stray quotes from a cell of several lines. Both are valid CSV, but the first swallows rows.

use csv::ByteRecord;

use crate::error::Error;

/// What the rows of a file look like.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub delimiter: u8,
    /// The header's, once that is read.
    pub width: Option<usize>,
    /// Whether the header has a space after a delimiter. If not, a line that always has one is prose.
    pub is_spaced: bool,
}

impl Shape {
    /// The error of a record that begins in `line`, if one of its cells holds rows.
    #[cold]
    pub(crate) fn stray_quotes(self, record: &ByteRecord, mut line: u64) -> Option<Error> {
        if self.width.is_some_and(|width| width != record.len()) {
            return None;
        }
        for (column, cell) in record.iter().enumerate() {
            let last = line + memchr::memchr_iter(b'\n', cell).count() as u64;
            if last > line && self.holds_rows(cell, column, record.len()) {
                return Some(Error::new(
                    format!(
                        "a double quote in line {line} and one in line {last} make one cell of what looks like rows"
                    ),
                    "remove the stray quotes; if that is one cell of text, pass `--trust-quotes`",
                ));
            }
            line = last;
        }
        None
    }

    /// Whether a cell has a whole row after a line break, or is the end of one row and the start of another.
    fn holds_rows(self, cell: &[u8], column: usize, width: usize) -> bool {
        let mut widths = cell.split(|&byte| byte == b'\n').map(|line| self.cells(line));
        let ends_a_row = widths.next() == Some(width - column);
        widths.clone().any(|cells| cells == width) || (ends_a_row && widths.next_back() == Some(column + 1))
    }

    /// How many cells a line would have. Prose is one, whatever its commas.
    fn cells(self, line: &[u8]) -> usize {
        let mut later = line.split(|&byte| byte == self.delimiter).skip(1);
        let count = 1 + later.clone().count();
        let is_prose = !self.is_spaced && later.all(|cell| cell.starts_with(b" "));
        if is_prose { 1 } else { count }
    }
}
