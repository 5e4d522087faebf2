//! Names what happens to real logs: NUL bytes, torn lines and footers.
//!
//! When a log is cut in place, its writer goes on at the old offset. That leaves a hole of NUL bytes, as long as the
//! old log, with a whole row right behind it.

use std::io::{self, Read};

use crate::error::{Error, Result, quoted};

const SKIP: &str = "pass `--skip-bad-rows` to go on without it";

/// A cell as text. NUL bytes are valid UTF-8, but in a log they mean a hole, UTF-16 or a binary file.
///
/// # Errors
/// If it is not UTF-8, or has a NUL byte.
pub fn text(cell: &[u8]) -> Result<&str> {
    str::from_utf8(cell).ok().filter(|text| !text.contains('\0')).ok_or_else(|| hole(cell).unwrap_or_else(not_utf8))
}

pub(crate) fn not_utf8() -> Error {
    Error::new("this is not UTF-8 text", "save the log as UTF-8; in a spreadsheet, choose \"CSV UTF-8\"")
}

/// Where a line's one run of NUL bytes ends. UTF-16 and binary files have many runs.
pub(crate) fn hole_end(line: &[u8]) -> Option<usize> {
    let first = memchr::memchr(0, line)?;
    let last = memchr::memrchr(0, line)?;
    line[first..last].iter().all(|&byte| byte == 0).then_some(last + 1)
}

/// The error of a line that has a hole.
pub(crate) fn hole(line: &[u8]) -> Option<Error> {
    let is_torn = line[..hole_end(line)?].iter().any(|&byte| byte != 0 && !byte.is_ascii_whitespace());
    let what = if is_torn { "a torn line and NUL bytes" } else { "NUL bytes" };
    Some(Error::new(
        format!("{what}, as in a log that was cut in place while it was written"),
        "pass `--skip-bad-rows` to go on with the row behind them",
    ))
}

pub(crate) fn torn(evidence: &str) -> Error {
    Error::new(format!("{evidence}, so the line may be torn"), format!("complete the row, or {SKIP}"))
}

pub(crate) fn footer(evidence: &str, line: &[u8]) -> Error {
    let line = quoted(String::from_utf8_lossy(line).trim());
    Error::new(
        format!("{evidence}, so {line} may be a footer, a comment or a torn line"),
        format!("remove it, or {SKIP}"),
    )
}

/// `what` begins, and the file ends inside it.
pub(crate) fn cut_short(what: &str) -> Error {
    Error::new(
        format!("{what} is torn: the file ends inside it, and nothing from here on can be read"),
        "get the whole file, or pass `--skip-bad-rows` to check the rows before this",
    )
}

/// Reads each run of NUL bytes as one, so that a hole of any length fits in a line.
pub(crate) struct ShortHoles<R> {
    inner: R,
    is_in_hole: bool,
}

impl<R> ShortHoles<R> {
    pub(crate) fn new(inner: R) -> Self {
        Self { inner, is_in_hole: false }
    }
}

impl<R: Read> Read for ShortHoles<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.inner.read(buffer)?;
            if memchr::memchr(0, &buffer[..length]).is_none() {
                self.is_in_hole = false;
                return Ok(length);
            }
            let mut kept = 0;
            for place in 0..length {
                let byte = buffer[place];
                buffer[kept] = byte;
                kept += usize::from(byte != 0 || !self.is_in_hole);
                self.is_in_hole = byte == 0;
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
