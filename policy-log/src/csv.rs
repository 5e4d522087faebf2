//! A log of delimited cells under a header.

use std::io::Read;

use csv::ByteRecord;

use crate::columns::{Columns, Role};
use crate::error::{Error, Result};
use crate::file::LogFile;
use crate::records::{Next, trim};
use crate::rows::{Rows, Sink};
use crate::{damage, header};

pub(crate) fn read(reader: impl Read, file: &LogFile<'_>, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
    let mut record = ByteRecord::new();
    let Some((mut records, places)) = header::find(reader, file, &mut record, rows)? else { return Ok(()) };
    let columns = &file.columns;
    let width = record.len();
    records.begin_rows(&record, rows.skips());
    let names = header::names(&record);
    let lookalikes = rows.find_lookalikes(&names, &places);
    let mut is_first = true;
    let mut times = None;
    let plain = Plain::of(columns, &places).filter(|_| !rows.skips() && lookalikes.is_empty());
    loop {
        let (error, is_torn) = match records.next(&mut record)? {
            Next::Row if record.len() == width => {
                if is_first {
                    times = rows.find_times(names.iter().map(String::as_str).zip(record.iter().map(trim)));
                    is_first = false;
                }
                if let Some(plain) = &plain {
                    let event = trim(&record[plain.event]);
                    let key = cell(&record, plain.key);
                    if !event.is_empty() && (!key.is_empty() || plain.key.is_none()) {
                        if times.is_some() {
                            rows.check_order(records.line(), cell(&record, times), Some(key))?;
                        }
                        rows.pass(records.line(), event, key, cell(&record, plain.state))?;
                        continue;
                    }
                }
                let cells = places.iter().map(|&place| cell(&record, place));
                if !columns.picks(cells.clone()) {
                    continue;
                }
                let Err(error) = rows.make(columns, cells) else {
                    if !lookalikes.is_empty() {
                        rows.check_answers(
                            records.line(),
                            lookalikes.iter().map(|&at| (&*names[at], trim(&record[at]))),
                        )?;
                    }
                    if times.is_some() {
                        rows.check_order(records.line(), cell(&record, times), None)?;
                    }
                    rows.send(records.line())?;
                    continue;
                };
                (padded_footer(&record).unwrap_or(error), false)
            }
            Next::Row => (ragged(&record, width), true),
            Next::Broken(error) => (error, true),
            Next::End => return Ok(()),
        };
        let first_line = record.as_slice().split(|&byte| byte == b'\n').next().unwrap_or_default();
        rows.bad(records.line(), damage::hole(first_line).unwrap_or(error))?;
        records = records.recover(is_torn)?;
    }
}

/// The cell at `place`, or nothing.
#[inline(always)]
#[expect(clippy::inline_always, reason = "it runs for each row, and is otherwise left as a call")]
fn cell(record: &ByteRecord, place: Option<usize>) -> &[u8] {
    place.map_or(&[], |place| trim(&record[place]))
}

/// The places of a log whose rows need no making: no cells to join, and nothing but an event, a key and a state.
struct Plain {
    event: usize,
    key: Option<usize>,
    state: Option<usize>,
}

impl Plain {
    fn of(columns: &Columns<'_>, places: &[Option<usize>]) -> Option<Self> {
        let place = |role| columns.list.iter().position(|column| column.role == role).and_then(|index| places[index]);
        let event = place(Role::Event);
        let key = place(Role::Key);
        let state = place(Role::State);
        let is_all = [event, key, state].iter().flatten().count() == places.iter().flatten().count();
        event.filter(|_| is_all).map(|event| Self { event, key, state })
    }
}

/// A spreadsheet fills a footer up with empty cells.
#[cold]
fn padded_footer(record: &ByteRecord) -> Option<Error> {
    let is_alone = record.len() > 2 && record.iter().skip(1).all(|cell| trim(cell).is_empty());
    is_alone.then(|| damage::footer("only the row's first cell is filled", &record[0]))
}

#[cold]
fn ragged(record: &ByteRecord, width: usize) -> Error {
    let cells = if record.len() == 1 { "cell" } else { "cells" };
    let evidence = format!("the row has {} {cells}, but the header has {width}", record.len());
    let opens_late = |cell: &[u8]| !cell.starts_with(b"\"") && trim(cell).starts_with(b"\"");
    if let Some(place) = record.iter().position(opens_late) {
        return Error::new(
            format!(
                "{evidence}: cell {} has a space before its quote, so the quote does not hold it together",
                place + 1
            ),
            "remove the space between the delimiter and the double quote",
        );
    }
    match record.len() {
        1 => damage::footer(&evidence, &record[0]),
        cells if cells < width => damage::torn(&evidence),
        _ => Error::new(
            evidence,
            "put double quotes around a cell that holds the delimiter; if a torn line runs into the next, \
             pass `--skip-bad-rows` to go on without it",
        ),
    }
}
