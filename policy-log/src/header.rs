//! Finds a CSV file's header and delimiter. Only if the first row lacks the picked columns does it look further.

use std::io::{BufRead, Read};

use csv::ByteRecord;

use crate::columns::{Columns, is_same};
use crate::damage::{self, text};
use crate::error::Result;
use crate::file::LogFile;
use crate::limits::MAX_LINE_BYTES;
use crate::records::{self, Next, Records, trim};
use crate::rewind::Rewind;
use crate::rows::{Rows, Sink};

/// How many lines are searched, from the first that is not blank.
const SEARCHED_LINES: u64 = 100;

/// Where each column is. Only an optional one may be missing.
type Places = Vec<Option<usize>>;

/// A line that may be the header, if it is split at this delimiter.
struct Candidate {
    /// How many of the picked columns it names, and how many of its cells are filled.
    found: usize,
    filled: usize,
    offset: u64,
    line: u64,
    delimiter: u8,
}

/// Reads up to the rows, and leaves the header in `record`. An empty file has none.
pub(crate) fn find<R: Read>(
    reader: R,
    file: &LogFile<'_>,
    record: &mut ByteRecord,
    rows: &mut Rows<'_, impl Sink>,
) -> Result<Option<(Records<R>, Places)>> {
    let columns = &file.columns;
    let mut records = Records::new(Rewind::new(reader), 1, file.delimiters[0], file.trusts_quotes);
    match records.next(record)? {
        Next::End => return Ok(None),
        Next::Row if found(columns, &names(record)) == columns.required().count() => {}
        Next::Row | Next::Broken(_) => {
            let first = records.line();
            let mut reader = records.into_reader();
            let (line, delimiter) = search(&mut reader, first, file, rows)?;
            records = Records::new(reader, line, delimiter, file.trusts_quotes);
            match records.next(record)? {
                Next::Row => {}
                Next::Broken(error) => return Err(error.at_line(records.line())),
                Next::End => return Ok(None),
            }
        }
    }
    let places = locate(record, records.delimiter(), columns).map_err(|error| error.at_line(records.line()))?;
    Ok(Some((records, places)))
}

/// Leaves `reader` at the header, and gives its line and delimiter. If no line has all the picked columns, it takes
/// the one most like a header, so that the message speaks of the right line.
fn search(
    reader: &mut Rewind<impl Read>,
    first: u64,
    file: &LogFile<'_>,
    rows: &mut Rows<'_, impl Sink>,
) -> Result<(u64, u8)> {
    let start = reader.offset();
    let required = file.columns.required().count();
    let mut delimiters = file.delimiters.clone();
    let mut best = Candidate { found: 0, filled: 0, offset: start, line: first, delimiter: delimiters[0] };
    // How many cells are filled in the fullest line so far, for each delimiter.
    let mut fullest = [0; 256];
    let mut bytes = Vec::new();
    let mut record = ByteRecord::new();
    for line in first..first + SEARCHED_LINES {
        let mut offset = reader.offset();
        bytes.clear();
        let mut bounded = reader.by_ref().take((start + MAX_LINE_BYTES).saturating_sub(offset));
        bounded.read_until(b'\n', &mut bytes)?;
        if let (Some(end), Some(error)) = (damage::hole_end(&bytes), damage::hole(&bytes)) {
            rows.bad(line, error)?;
            bytes.drain(..end);
            offset += end as u64;
        }
        if !bytes.ends_with(b"\n") {
            break;
        }
        if let Some(declared) = declared(&bytes) {
            if file.delimiters.len() > 1 {
                delimiters = vec![declared];
            }
            continue;
        }
        for &delimiter in &delimiters {
            let parsed = records::parser(delimiter).from_reader(&bytes[..]).read_byte_record(&mut record);
            let names = names(&record);
            if !matches!(parsed, Ok(true)) || names[0].starts_with('#') && names[0] != "#" {
                continue;
            }
            let found = found(&file.columns, &names);
            let filled = names.iter().filter(|name| !name.is_empty()).count();
            let fullest = &mut fullest[usize::from(delimiter)];
            // Under a line that is as full, one cell that says `event` is more likely a value than a name.
            let found = if found == 1 && filled <= *fullest && filled > 1 { 0 } else { found };
            *fullest = filled.max(*fullest);
            if found == required {
                reader.go_to(offset);
                return Ok((line, delimiter));
            }
            if (found, filled) > (best.found, best.filled) && (found > 0 || best.filled < 2) {
                best = Candidate { found, filled, offset, line, delimiter };
            }
        }
    }
    reader.go_to(best.offset);
    Ok((best.line, best.delimiter))
}

/// The delimiter of a line such as `sep=;`, which a spreadsheet may have quoted or filled up.
fn declared(line: &[u8]) -> Option<u8> {
    let (word, rest) = line.strip_prefix(b"\"").unwrap_or(line).split_at_checked(4)?;
    let (&delimiter, rest) = rest.split_first()?;
    let is_alone = rest.iter().all(|&byte| byte == delimiter || b"\",; \t\n".contains(&byte));
    (word.eq_ignore_ascii_case(b"sep=") && is_alone && !b"\"\n".contains(&delimiter)).then_some(delimiter)
}

/// The name of a column that nobody picks may be in any encoding.
pub(crate) fn names(header: &ByteRecord) -> Vec<String> {
    header.iter().map(|cell| String::from_utf8_lossy(trim(cell)).into_owned()).collect()
}

/// How many of the picked columns are among `names`.
fn found(columns: &Columns<'_>, names: &[String]) -> usize {
    columns.required().filter(|wanted| names.iter().any(|name| is_same(name, wanted))).count()
}

fn locate(header: &ByteRecord, delimiter: u8, columns: &Columns<'_>) -> Result<Places> {
    let names = names(header);
    let names = names.iter().map(String::as_str);
    let mut places = Vec::new();
    for &column in &columns.list {
        let place = columns.find(column, names.clone())?;
        if place.is_none() && !column.role.is_optional() {
            text(header.as_slice())?;
            let error = columns.missing(column, names);
            let others = [(b';', "';'"), (b'\t', "tab"), (b'|', "'|'"), (b',', "','")];
            return Err(
                match others.iter().find(|(other, _)| *other != delimiter && header.as_slice().contains(other)) {
                    Some((_, other)) => {
                        error.with_help(format!("if that separates the cells, pass `--delimiter {other}`"))
                    }
                    None => error,
                },
            );
        }
        places.push(place);
    }
    Ok(places)
}
