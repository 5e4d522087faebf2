//! Cuts a JSON array into its elements, holding one at a time. Parsing each is left to `json`.

use std::io::{self, BufRead, Read};

use crate::damage::{self, text};
use crate::error::{Error, Result};
use crate::limits::MAX_LINE_BYTES;
use crate::rows::{Rows, Sink};

/// Whether an array of objects begins here, which a line such as `[INFO] started` is not.
pub(crate) fn begins(reader: impl BufRead) -> io::Result<bool> {
    let is_blank = |byte: &io::Result<u8>| byte.as_ref().is_ok_and(|&byte| byte.is_ascii_whitespace() || byte == 0);
    let mut marks = reader.take(MAX_LINE_BYTES).bytes().filter(|byte| !is_blank(byte));
    Ok(marks.next().transpose()? == Some(b'[') && matches!(marks.next().transpose()?, None | Some(b'{' | b']')))
}

/// Gives `each` the elements, with the lines that they start on. One array may follow another.
pub(crate) fn for_each<'a, V: Sink>(
    reader: impl BufRead,
    rows: &mut Rows<'a, V>,
    mut each: impl FnMut(&mut Rows<'a, V>, u64, &str) -> Result<()>,
) -> Result<()> {
    let mut scanner = Scanner { reader, line: 1, element: Vec::new() };
    let mut is_inside = false;
    while let Some(byte) = scanner.peek()? {
        let line = scanner.line;
        match (byte, is_inside) {
            (b'[', false) | (b']', true) => {
                is_inside = !is_inside;
                scanner.reader.consume(1);
            }
            (b' ' | b'\t' | b'\n', _) | (b',', true) => {
                scanner.line += u64::from(byte == b'\n');
                scanner.reader.consume(1);
            }
            (0, _) => {
                rows.bad(line, damage::hole(&[0]).expect("a NUL byte is a hole"))?;
                scanner.reader.consume(1);
            }
            (_, false) => {
                scanner.take_while(|byte| byte != b'\n')?;
                rows.bad(line, damage::footer("the array has ended", &scanner.element))?;
            }
            (_, true) => {
                if !scanner.take_element()? {
                    return rows.bad(line, damage::cut_short("this element of the array"));
                }
                // Its end was not found, so there is nowhere to go on.
                if scanner.is_too_long() {
                    let help = "an array has one event in each element; look for a bracket that is never closed";
                    return Err(Error::new("the row is longer than 1 MiB", help).at_line(line));
                }
                match text(&scanner.element) {
                    Ok(element) => each(rows, line, element.trim_end())?,
                    Err(error) => rows.bad(line, error)?,
                }
            }
        }
    }
    if is_inside { rows.bad(scanner.line - 1, damage::cut_short("the array")) } else { Ok(()) }
}

struct Scanner<R> {
    reader: R,
    line: u64,
    element: Vec<u8>,
}

impl<R: BufRead> Scanner<R> {
    fn peek(&mut self) -> Result<Option<u8>> {
        Ok(self.reader.fill_buf()?.first().copied())
    }

    fn is_too_long(&self) -> bool {
        self.element.len() as u64 > MAX_LINE_BYTES
    }

    /// Takes bytes up to the closing bracket, or for another value up to the comma. Gives false at the file's end.
    fn take_element(&mut self) -> Result<bool> {
        let mut depth = 0_u32;
        let mut is_in_string = false;
        let mut is_escaped = false;
        let mut is_closed = false;
        self.take_while(|byte| {
            match byte {
                _ if is_closed => return false,
                _ if is_escaped => is_escaped = false,
                b'\\' if is_in_string => is_escaped = true,
                // No string holds a line break, so a torn one ends there.
                b'\n' => is_in_string = false,
                b'"' => is_in_string = !is_in_string,
                _ if is_in_string => {}
                b',' | b']' if depth == 0 => return false,
                b'{' | b'[' => depth += 1,
                b'}' | b']' => {
                    depth = depth.saturating_sub(1);
                    is_closed = depth == 0;
                }
                _ => {}
            }
            true
        })
    }

    /// Fills `element`, up to a little past the limit. Gives false at the file's end.
    fn take_while(&mut self, mut belongs: impl FnMut(u8) -> bool) -> Result<bool> {
        self.element.clear();
        loop {
            let bytes = self.reader.fill_buf()?;
            if bytes.is_empty() {
                return Ok(false);
            }
            let end = bytes.iter().position(|&byte| !belongs(byte));
            let taken = &bytes[..end.unwrap_or(bytes.len())];
            self.line += memchr::memchr_iter(b'\n', taken).count() as u64;
            self.element.extend_from_slice(taken);
            let length = taken.len();
            self.reader.consume(length);
            if end.is_some() || self.is_too_long() {
                return Ok(true);
            }
        }
    }
}
