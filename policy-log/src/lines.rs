//! Lines of bounded length, and the log that has an event on each.

use std::io::{BufRead, BufReader, Read};

use crate::damage::{self, text};
use crate::error::{Error, Result};
use crate::limits::{BUFFER_BYTES, MAX_LINE_BYTES};
use crate::rows::{Rows, Sink};

/// Reads lines of at most 1 MiB.
#[derive(Debug)]
pub struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    number: u64,
}

impl<R: Read> Lines<R> {
    /// It buffers `reader`.
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER_BYTES, reader), line: Vec::new(), number: 0 }
    }

    /// The next line's number, and its text without white space at either end.
    ///
    /// # Errors
    /// If the line cannot be read, is too long or is not text.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        if !self.advance()? {
            return Ok(None);
        }
        Ok(Some((self.number, self.text().map_err(|error| error.at_line(self.number))?)))
    }

    /// Gives `each` the lines that are text and not blank, and `rows` the others as bad.
    pub(crate) fn for_each<'a, V: Sink>(
        mut self,
        rows: &mut Rows<'a, V>,
        mut each: impl FnMut(&mut Rows<'a, V>, u64, &str) -> Result<()>,
    ) -> Result<()> {
        while self.advance()? {
            loop {
                match self.text() {
                    Ok("") => {}
                    Ok(text) => each(rows, self.number, text)?,
                    Err(error) => {
                        rows.bad(self.number, error)?;
                        if self.is_too_long() {
                            self.reader.skip_until(b'\n')?;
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
        Ok(bounded.read_until(b'\n', &mut self.line)? > 0)
    }

    fn is_too_long(&self) -> bool {
        self.line.len() as u64 > MAX_LINE_BYTES && !self.line.ends_with(b"\n")
    }

    #[inline]
    fn text(&self) -> Result<&str> {
        if self.is_too_long() {
            let too_long = || Error::new("the line is longer than 1 MiB", "a log has one event on each line");
            return Err(damage::hole(&self.line).unwrap_or_else(too_long));
        }
        Ok(text(&self.line)?.trim())
    }
}

pub(crate) fn read(reader: impl Read, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
    Lines::new(reader).for_each(rows, |rows, line, event| rows.pass(line, event.as_bytes(), &[], &[]))
}
