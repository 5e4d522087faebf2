//! A log in XES (IEEE 1849), read a tag at a time. A DTD is refused, so nothing outside the file is ever read.

use std::io::{self, BufRead, BufReader, Read};

use foldhash::HashSet;
use quick_xml::errors::SyntaxError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Error as XmlError, Reader, XmlVersion};

use crate::columns::{Column, Columns, Role, XES_NAME};
use crate::damage;
use crate::error::{Error, Result, quoted};
use crate::lifecycle::{Lifecycle, TRANSITION};
use crate::limits::{BUFFER_BYTES, MAX_LINE_BYTES};
use crate::rows::{Rows, Sink};

/// In front of a name, it picks the trace's attribute.
const OF_TRACE: &str = "case:";
const MAX_DEPTH: usize = 64;

pub(crate) fn read(
    reader: impl Read,
    columns: &Columns<'_>,
    traces: &mut u64,
    rows: &mut Rows<'_, impl Sink>,
) -> Result<()> {
    let inner = BufReader::with_capacity(BUFFER_BYTES, reader);
    let mut parser = Reader::from_reader(Metered { inner, line: 1, allowance: 0 });
    parser.config_mut().expand_empty_elements = true;
    let mut document = Document::new(columns, traces);
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        // An event has one allowance for all its tags.
        let line = parser.get_ref().line;
        let row_line = if document.open.contains(&Element::Event) { document.event_line } else { line };
        if !document.open.contains(&Element::Event) {
            parser.get_mut().allowance = MAX_LINE_BYTES + 1;
        }
        let parsed = parser.read_event_into(&mut buffer);
        if parser.get_ref().allowance == 0 {
            let error = Error::new("the event or tag is longer than 1 MiB", "look for one that is never closed");
            return Err(damage::hole(&buffer).unwrap_or(error).at_line(row_line));
        }
        match parsed {
            Ok(Event::Start(tag)) => {
                if tag.local_name().into_inner() == "trace" {
                    // Events outside any trace must not be taken for this one's.
                    document.send(true, rows)?;
                }
                document.open(&tag, line).map_err(|error| error.at_line(line))?;
            }
            Ok(Event::End(_)) => document.close(rows)?,
            Ok(Event::Text(text)) if text.contains('\0') => {
                rows.bad(line, damage::hole(text.as_bytes()).unwrap_or_else(damage::not_utf8))?;
            }
            Ok(Event::Text(text)) if document.open.is_empty() && !text.trim().is_empty() => {
                let blank = text.chars().take_while(|it| it.is_whitespace()).filter(|&it| it == '\n').count();
                rows.bad(line + blank as u64, damage::footer("this is outside <log>", text.as_bytes()))?;
            }
            Ok(Event::DocType(_)) => {
                let error = Error::new("the file has a DTD, which is not read", "remove `<!DOCTYPE ...>`");
                return Err(error.at_line(line));
            }
            Ok(Event::Eof) if document.open.is_empty() => return Ok(()),
            Ok(Event::Eof) => return document.cut_short(row_line.min(line - 1), rows),
            Ok(_) => {}
            // The other errors of syntax are markup that the file ends in.
            Err(XmlError::Syntax(error)) if error != SyntaxError::InvalidBangMarkup => {
                return document.cut_short(row_line, rows);
            }
            Err(error) => return Err(invalid(error).at_line(line)),
        }
    }
}

fn invalid(error: impl Into<XmlError>) -> Error {
    match error.into() {
        XmlError::Io(error) => io::Error::other(error).into(),
        XmlError::Encoding(_) => damage::not_utf8().with_help("save the log as UTF-8"),
        error => {
            // Its own message is only the kind of fault.
            let cause = std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string);
            let cause: String = cause.chars().take(200).collect();
            Error::new(format!("invalid XML: {cause}"), "mend it, or export the log again")
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Log,
    Trace,
    Event,
    /// An attribute, or something that describes the log.
    Other,
}

/// The keys and values of an event's attributes.
type Attributes = Vec<(String, String)>;

struct Document<'a> {
    columns: &'a Columns<'a>,
    open: Vec<Element>,
    /// The open event's attributes.
    event: Attributes,
    event_line: u64,
    /// Closed events, each with its line.
    lifecycle: Lifecycle<(Attributes, u64)>,
    /// Where the open trace begins, until it has a row.
    empty_trace_line: Option<u64>,
    /// What the open trace has for each column.
    trace: Vec<Option<String>>,
    trace_name: String,
    /// The open trace's key, from its first event on.
    key: Option<String>,
    keys: HashSet<String>,
    traces: &'a mut u64,
}

impl<'a> Document<'a> {
    fn new(columns: &'a Columns<'a>, traces: &'a mut u64) -> Self {
        Self {
            columns,
            open: Vec::new(),
            event: Vec::new(),
            event_line: 0,
            lifecycle: Lifecycle::new(),
            empty_trace_line: None,
            trace: vec![None; columns.list.len()],
            trace_name: String::new(),
            key: None,
            keys: HashSet::default(),
            traces,
        }
    }

    fn open(&mut self, tag: &BytesStart<'_>, line: u64) -> Result<()> {
        let element = match (self.open.last(), tag.local_name().into_inner()) {
            (None, "log") => Element::Log,
            (None, other) => {
                let problem = format!("the document is {}, and XES is a 'log'", quoted(other));
                return Err(Error::new(problem, "export the log as XES"));
            }
            (Some(Element::Log), "trace") => {
                *self.traces += 1;
                self.empty_trace_line = Some(line);
                Element::Trace
            }
            (Some(Element::Log | Element::Trace), "event") => {
                self.event.clear();
                self.event_line = line;
                Element::Event
            }
            (Some(_), name @ ("log" | "trace" | "event")) => {
                let problem = format!("this {} is inside an element that cannot hold one", quoted(name));
                return Err(Error::new(problem, "look for a tag before it that is never closed"));
            }
            (Some(Element::Event), _) => {
                self.event.push(attribute(tag)?);
                Element::Other
            }
            (Some(Element::Trace), _) => {
                self.describe_trace(attribute(tag)?);
                Element::Other
            }
            (Some(Element::Log | Element::Other), _) => Element::Other,
        };
        if self.open.len() == MAX_DEPTH {
            let problem = format!("elements nest more than {MAX_DEPTH} deep");
            return Err(Error::new(problem, "look for tags that are never closed"));
        }
        self.open.push(element);
        Ok(())
    }

    fn describe_trace(&mut self, (name, value): (String, String)) {
        for (&column, cell) in self.columns.list.iter().zip(&mut self.trace) {
            let bare = matches!(column.role, Role::Key | Role::State | Role::Condition | Role::Argument | Role::Fact)
                .then_some(column.name);
            let wanted = column.name.strip_prefix(OF_TRACE).or(bare);
            if wanted.is_some_and(|wanted| self.columns.matches(Column { name: wanted, ..column }, &name)) {
                *cell = Some(value.clone());
            }
        }
        if name == XES_NAME {
            self.trace_name = value;
        }
    }

    fn close(&mut self, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
        match self.open.last() {
            Some(Element::Event) => {
                self.add_event();
                self.send(false, rows)?;
            }
            Some(Element::Trace) => {
                self.send(true, rows)?;
                if let Some(line) = self.empty_trace_line.take() {
                    self.add_empty_case(line, rows)?;
                }
                self.trace.fill(None);
                self.trace_name.clear();
                self.key = None;
            }
            Some(Element::Log) => self.send(true, rows)?,
            Some(Element::Other) | None => {}
        }
        self.open.pop();
        Ok(())
    }

    fn cut_short(&mut self, line: u64, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
        self.send(true, rows)?;
        rows.bad(line, damage::cut_short("the XML"))
    }

    fn add_event(&mut self) {
        let columns = self.columns;
        let event = std::mem::take(&mut self.event);
        let is_picked = columns.list.iter().any(|&column| columns.matches(column, TRANSITION));
        let Some((_, transition)) = event.iter().find(|(name, _)| name == TRANSITION && !is_picked) else {
            return self.lifecycle.push((event, self.event_line));
        };
        let value =
            |&column: &Column<'_>| Some(event.iter().find(|(name, _)| columns.matches(column, name))?.1.clone());
        let activity = columns.list.iter().filter(|it| matches!(it.role, Role::Event | Role::Key)).filter_map(value);
        let transition = transition.clone();
        let activity = activity.collect();
        self.lifecycle.push_transition((event, self.event_line), &transition, activity);
    }

    /// Passes on the events that are known to count.
    fn send(&mut self, is_at_end: bool, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
        while let Some((event, line)) = self.lifecycle.pop(is_at_end) {
            self.empty_trace_line = None;
            if !self.picks(&event) {
                continue;
            }
            if let Err(error) = self.make_row(&event, rows) {
                rows.bad(line, error)?;
                continue;
            }
            rows.send_named(line, event.iter().map(|(name, value)| (name.as_str(), value.as_bytes())))?;
        }
        Ok(())
    }

    fn picks(&self, event: &[(String, String)]) -> bool {
        self.columns.picks(self.columns.list.iter().zip(&self.trace).map(|(&column, of_trace)| {
            let own = event.iter().find(|(name, _)| self.columns.matches(column, name)).map(|(_, value)| value);
            own.or(of_trace.as_ref()).map_or(&[][..], String::as_bytes)
        }))
    }

    /// A trace without events is a case, unless the key is an attribute of events.
    fn add_empty_case(&mut self, line: u64, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
        if !self.picks(&[]) {
            return Ok(());
        }
        if self.columns.count(Role::Key) == 0 {
            rows.add_empty_case(line, &[self.trace_key()?]);
            return Ok(());
        }
        let keys = self.columns.list.iter().zip(&self.trace).filter(|(column, _)| column.role == Role::Key);
        let cells = keys.map(|(_, cell)| cell.as_deref().filter(|cell| !cell.is_empty()));
        if let Some(cells) = cells.collect::<Option<Vec<&str>>>() {
            rows.add_empty_case(line, &cells);
        }
        Ok(())
    }

    fn make_row(&mut self, event: &Attributes, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
        let columns = self.columns;
        let names = event.iter().map(|(name, _)| name.as_str());
        let mut cells = Vec::with_capacity(columns.list.len());
        for (&column, of_trace) in columns.list.iter().zip(&self.trace) {
            let is_optional = column.role.is_optional()
                || matches!(column.role, Role::Arguments | Role::Condition)
                || column.role == Role::State && !rows.needs_state();
            cells.push(match columns.find(column, names.clone())?.map(|place| &event[place].1).or(of_trace.as_ref()) {
                Some(value) => value.as_bytes(),
                None if is_optional => &[],
                None => return Err(columns.missing(column, names)),
            });
        }
        rows.make(columns, cells.into_iter())?;
        if columns.count(Role::Key) == 0 {
            rows.set_key(self.trace_key()?);
        }
        Ok(())
    }

    /// The trace's name. Its number is added if it has none, or that of an earlier trace of the file.
    fn trace_key(&mut self) -> Result<&str> {
        if !self.open.contains(&Element::Trace) {
            return Err(Error::new("the event is in no trace", "name its case's attribute with `--key-column`"));
        }
        Ok(self.key.get_or_insert_with(|| {
            let mut key = self.trace_name.clone();
            while key.is_empty() || !self.keys.insert(key.clone()) {
                key = format!("{key}#{}", self.traces);
            }
            key
        }))
    }
}

/// The key and the value of a tag such as `<string key="concept:name" value="pay"/>`.
fn attribute(tag: &BytesStart<'_>) -> Result<(String, String)> {
    let mut key = String::new();
    let mut value = String::new();
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(invalid)?;
        let target = match attribute.key.into_inner() {
            "key" => &mut key,
            "value" => &mut value,
            _ => continue,
        };
        attribute.normalized_value(XmlVersion::default()).map_err(invalid)?.trim().clone_into(target);
    }
    Ok((key, value))
}

/// Counts lines, and seems to end when its allowance is used up.
struct Metered<R> {
    inner: BufReader<R>,
    line: u64,
    allowance: u64,
}

impl<R: Read> BufRead for Metered<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let bytes = self.inner.fill_buf()?;
        Ok(&bytes[..usize::try_from(self.allowance).map_or(bytes.len(), |allowance| allowance.min(bytes.len()))])
    }

    fn consume(&mut self, length: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.inner.buffer()[..length]).count() as u64;
        self.allowance -= length as u64;
        self.inner.consume(length);
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}
