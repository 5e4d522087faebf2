//! Makes every line end in one LF, so that lines are counted alike however a file was saved.

use std::io::{self, Read};

/// Reads CRLF and a lone CR as LF, and ends the last line if the file does not.
pub(crate) struct LineEnds<R> {
    inner: R,
    /// The last byte that `inner` gave.
    previous: u8,
    ended: bool,
}

impl<R: Read> LineEnds<R> {
    pub(crate) fn new(inner: R) -> Self {
        Self { inner, previous: b'\n', ended: false }
    }
}

impl<R: Read> Read for LineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.ended && !buffer.is_empty() {
            let length = self.inner.read(buffer)?;
            let last = buffer[..length].last().copied().unwrap_or(b'\n');
            let previous = std::mem::replace(&mut self.previous, last);
            if length > 0 {
                match normalize(&mut buffer[..length], previous == b'\r') {
                    0 => {}
                    kept => return Ok(kept),
                }
            } else if matches!(previous, b'\n' | b'\r') {
                self.ended = true;
            } else {
                buffer[0] = b'\n';
                return Ok(1);
            }
        }
        Ok(0)
    }
}

/// Turns each CR into LF and drops an LF that follows one, in place. Gives the new length.
fn normalize(bytes: &mut [u8], after_cr: bool) -> usize {
    let mut from = usize::from(after_cr && bytes[0] == b'\n');
    let mut kept = 0;
    while let Some(length) = memchr::memchr(b'\r', &bytes[from..]) {
        bytes.copy_within(from..from + length, kept);
        bytes[kept + length] = b'\n';
        kept += length + 1;
        from += length + 1;
        from += usize::from(bytes.get(from) == Some(&b'\n'));
    }
    bytes.copy_within(from.., kept);
    kept + bytes.len() - from
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_are_the_same_wherever_a_read_stops() {
        let text = b"a\r\n\r\nb\rc\n\r\r\nd";
        for cut in 0..=text.len() {
            let read = io::read_to_string(LineEnds::new(text[..cut].chain(&text[cut..]))).unwrap();
            assert_eq!(read, "a\n\nb\nc\n\n\nd\n", "cut at {cut}");
        }
    }
}
