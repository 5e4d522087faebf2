//! One file of a log, from its bytes to the reader of its format.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use crate::damage::{self, ShortHoles};
use crate::encoding::{utf8_text, xml_text};
use crate::error::Result;
use crate::file::{Format, LogFile};
use crate::line_ends::LineEnds;
use crate::rows::{Rows, Sink};
use crate::{csv, json, lines, xes};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

impl LogFile<'_> {
    /// `traces` counts those of XES, over all files.
    pub(crate) fn read(&self, progress: &dyn Fn(u64), traces: &mut u64, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
        let inner: Box<dyn Read> = match self.path {
            Some(path) => Box::new(File::open(path)?),
            None => Box::new(io::stdin().lock()),
        };
        let bytes = Counted { inner, progress };
        let gzip_error = Cell::new(None);
        let unpacked = unpacked(bytes, &gzip_error)?;
        let read = self.decoded(unpacked).and_then(|decoded| {
            let text = if rows.skips() { Box::new(ShortHoles::new(decoded)) } else { decoded };
            self.parse(LineEnds::new(text), traces, rows)
        });
        match gzip_error.get() {
            Some(io::ErrorKind::UnexpectedEof) => rows.bad(rows.last_line() + 1, damage::cut_short("the gzip data")),
            Some(_) => read.map_err(|error| error.with_help("the gzip data is damaged; get another copy")),
            None => read,
        }
    }

    fn decoded<'r>(&self, bytes: impl Read + 'r) -> Result<Box<dyn Read + 'r>> {
        Ok(match self.format {
            Format::Xes => Box::new(xml_text(bytes)?),
            Format::Lines | Format::Csv | Format::Jsonl => Box::new(utf8_text(bytes)),
        })
    }

    fn parse(&self, text: impl Read, traces: &mut u64, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
        if self.format != Format::Lines {
            self.columns.check_distinct(self.format == Format::Jsonl)?;
        }
        match self.format {
            Format::Lines => lines::read(text, rows),
            Format::Csv => csv::read(text, self, rows),
            Format::Jsonl => json::read(text, &self.columns, rows),
            Format::Xes => xes::read(text, &self.columns, traces, rows),
        }
    }
}

/// Tells `progress` how many bytes each read gives.
struct Counted<'a, R> {
    inner: R,
    progress: &'a dyn Fn(u64),
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&length| (self.progress)(length as u64))
    }
}

/// Gzip is known by its first bytes, so that it may come from stdin.
fn unpacked<'a>(mut bytes: impl Read + 'a, error: &'a Cell<Option<io::ErrorKind>>) -> io::Result<Box<dyn Read + 'a>> {
    let mut first = Vec::new();
    bytes.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut first)?;
    let is_gzip = first == GZIP_MAGIC;
    let bytes = io::Cursor::new(first).chain(bytes);
    Ok(if is_gzip { Box::new(Gzip { decoder: MultiGzDecoder::new(bytes), error }) } else { Box::new(bytes) })
}

/// Notes why it failed, which the parsers above it do not pass on.
struct Gzip<'a, R> {
    decoder: MultiGzDecoder<R>,
    error: &'a Cell<Option<io::ErrorKind>>,
}

impl<R: Read> Read for Gzip<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(kind) = self.error.get() {
            return Err(kind.into());
        }
        self.decoder.read(buffer).inspect_err(|error| {
            self.error.set(Some(error.kind()).filter(|&kind| kind != io::ErrorKind::Interrupted));
        })
    }
}
