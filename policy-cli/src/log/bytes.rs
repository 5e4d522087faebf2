//! One file of a log, from its bytes to the reader of its format.

use std::cell::Cell;
use std::io::{self, Read};

use flate2::read::MultiGzDecoder;
use indicatif::ProgressBar;

use super::damage::{self, ShortHoles};
use super::file::{Format, LogFile};
use super::line_ends::LineEnds;
use super::rows::{Rows, Visit};
use super::{csv, json, lines, xes, xml_text};
use crate::exit::{Failure, Result};
use crate::input;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

impl LogFile<'_> {
    /// `traces` counts those of XES, over all files.
    pub(super) fn read(&self, progress: &ProgressBar, traces: &mut u64, rows: &mut Rows<'_, impl Visit>) -> Result<()> {
        let bytes = progress.wrap_read(input::open(self.path)?);
        let gzip_error = Cell::new(None);
        let unpacked = unpacked(bytes, &gzip_error).map_err(|error| input::unreadable(self.path, &error))?;
        let read = self.decoded(unpacked).and_then(|decoded| {
            let text = if rows.skips() { Box::new(ShortHoles::new(decoded)) } else { decoded };
            self.parse(LineEnds::new(text), traces, rows)
        });
        let read = match gzip_error.get() {
            Some(io::ErrorKind::UnexpectedEof) => rows.bad(rows.last_line() + 1, damage::cut_short("the gzip data")),
            Some(_) => read.map_err(|failure| damage::with_help(failure, "the gzip data is damaged; get another copy")),
            None => read,
        };
        read.map_err(|failure: Failure| failure.at(&self.name))
    }

    fn decoded<'r>(&self, bytes: impl Read + 'r) -> Result<Box<dyn Read + 'r>> {
        Ok(match self.format {
            Format::Xes => Box::new(xml_text(bytes).map_err(|error| Failure::unreadable(&error))?),
            Format::Lines | Format::Csv | Format::Jsonl => Box::new(input::decoded(bytes)),
        })
    }

    fn parse(&self, text: impl Read, traces: &mut u64, rows: &mut Rows<'_, impl Visit>) -> Result<()> {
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
