//! A stream that can be read again from a little way back, even if it is a pipe.

use std::io::{self, BufRead, Read};

use crate::limits::BUFFER_BYTES;

pub(crate) struct Rewind<R> {
    inner: R,
    kept: Vec<u8>,
    /// The offset in the stream of the first kept byte.
    start: u64,
    /// How many of the kept bytes are read.
    used: usize,
    is_keeping: bool,
    has_ended: bool,
}

impl<R: Read> Rewind<R> {
    pub(crate) fn new(inner: R) -> Self {
        Self { inner, kept: Vec::new(), start: 0, used: 0, is_keeping: true, has_ended: false }
    }

    /// Offsets mean nothing after this.
    pub(crate) fn stop_keeping(&mut self) {
        self.is_keeping = false;
    }

    pub(crate) fn is_keeping(&self) -> bool {
        self.is_keeping
    }

    /// Whether the latest read found nothing left.
    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub(crate) fn offset(&self) -> u64 {
        self.start + self.used as u64
    }

    pub(crate) fn go_to(&mut self, offset: u64) {
        self.used = self.place(offset);
    }

    /// What is kept of the line that begins at `offset`.
    pub(crate) fn line_at(&self, offset: u64) -> &[u8] {
        let rest = &self.kept[self.place(offset)..];
        &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
    }

    /// Nothing before `offset` will be read again.
    pub(crate) fn forget(&mut self, offset: u64) {
        let place = self.place(offset);
        if place >= BUFFER_BYTES.max(self.kept.len() / 2) {
            self.kept.drain(..place);
            self.start = offset;
            self.used -= place;
        }
    }

    /// Drops the rest of the line, however long.
    pub(crate) fn skip_line(&mut self) -> io::Result<()> {
        let was_keeping = std::mem::replace(&mut self.is_keeping, false);
        let skipped = self.skip_until(b'\n');
        self.is_keeping = was_keeping;
        skipped.map(drop)
    }

    fn place(&self, offset: u64) -> usize {
        usize::try_from(offset - self.start).expect("the bytes are in memory")
    }
}

impl<R: Read> BufRead for Rewind<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.used == self.kept.len() {
            if !self.is_keeping {
                self.start = self.offset();
                self.used = 0;
            }
            self.kept.resize(self.used + BUFFER_BYTES, 0);
            let read = self.inner.read(&mut self.kept[self.used..]);
            self.kept.truncate(self.used + read.as_ref().map_or(0, |&length| length));
            read?;
        }
        Ok(&self.kept[self.used..])
    }

    fn consume(&mut self, length: usize) {
        self.used += length;
    }
}

impl<R: Read> Read for Rewind<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = if self.is_keeping || self.used < self.kept.len() {
            let length = self.fill_buf()?.read(buffer)?;
            self.consume(length);
            length
        } else {
            self.inner.read(buffer)?
        };
        self.has_ended = length == 0;
        Ok(length)
    }
}
