//! Lines of bounded length, and the log that has an event on each.

use std::io::{BufRead, BufReader, Read};

use super::{BUFFER_BYTES, MAX_LINE_BYTES, Row, text};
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
        self.line.clear();
        self.number += 1;
        let mut bounded = self.reader.by_ref().take(MAX_LINE_BYTES + 1);
        if bounded.read_until(b'\n', &mut self.line).map_err(|error| Failure::unreadable(&error))? == 0 {
            return Ok(None);
        }
        if bounded.limit() == 0 && !self.line.ends_with(b"\n") {
            let failure = Failure::new("the line is longer than 1 MiB", "a log has one event on each line");
            return Err(failure.at_line(self.number));
        }
        Ok(Some((self.number, text(&self.line).map_err(|failure| failure.at_line(self.number))?.trim())))
    }
}

impl<'a> Row<'a> {
    pub fn of_line(line: u64, event: &'a str) -> Self {
        Self { line, event: event.as_bytes(), key: &[], state: &[] }
    }
}

pub(super) fn read(reader: impl Read, mut visit: impl FnMut(&Row<'_>) -> Result<()>) -> Result<()> {
    let mut lines = Lines::new(reader);
    while let Some((line, event)) = lines.next_line()? {
        if !event.is_empty() {
            visit(&Row::of_line(line, event))?;
        }
    }
    Ok(())
}
