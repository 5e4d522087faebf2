//! Lines of bounded length, and the log that has an event on each.

use std::io::{BufRead, BufReader, Read};

use super::rows::{Rows, Visit};
use super::{BUFFER_BYTES, MAX_LINE_BYTES, Row, damage, text};
use crate::exit::{Failure, Result};

pub struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    number: u64,
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, reader), line: Vec::new(), number: 0 }
    }

    /// The next line's number, and its text without white space at either end.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        if !self.advance()? {
            return Ok(None);
        }
        Ok(Some((self.number, self.text().map_err(|failure| failure.at_line(self.number))?)))
    }

    /// Gives `each` the lines that are text and not blank, and `rows` the others as bad.
    pub(super) fn for_each<'a, V: Visit>(
        mut self,
        rows: &mut Rows<'a, V>,
        mut each: impl FnMut(&mut Rows<'a, V>, u64, &str) -> Result<()>,
    ) -> Result<()> {
        while self.advance()? {
            loop {
                match self.text() {
                    Ok("") => {}
                    Ok(text) => each(rows, self.number, text)?,
                    Err(failure) => {
                        rows.bad(self.number, failure)?;
                        if self.is_too_long() {
                            self.reader.skip_until(b'\n').map_err(|error| Failure::unreadable(&error))?;
                        } else if let Some(end) = damage::hole_end(&self.line) {
                            self.line.drain(..end);
                            continue;
                        }
                    }
                }
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn advance(&mut self) -> Result<bool> {
        self.line.clear();
        self.number += 1;
        let mut bounded = self.reader.by_ref().take(MAX_LINE_BYTES + 1);
        Ok(bounded.read_until(b'\n', &mut self.line).map_err(|error| Failure::unreadable(&error))? > 0)
    }

    fn is_too_long(&self) -> bool {
        self.line.len() as u64 > MAX_LINE_BYTES && !self.line.ends_with(b"\n")
    }

    #[inline]
    fn text(&self) -> Result<&str> {
        if self.is_too_long() {
            let too_long = || Failure::new("the line is longer than 1 MiB", "a log has one event on each line");
            return Err(damage::hole(&self.line).unwrap_or_else(too_long));
        }
        Ok(text(&self.line)?.trim())
    }
}

impl<'a> Row<'a> {
    pub fn of_line(line: u64, event: &'a str) -> Self {
        Self { file: 0, line, event: event.as_bytes(), key: &[], state: &[], guards: &[], time: None }
    }
}

pub(super) fn read(reader: impl Read, rows: &mut Rows<'_, impl Visit>) -> Result<()> {
    Lines::new(reader).for_each(rows, |rows, line, event| rows.pass(line, event.as_bytes(), &[], &[]))
}
