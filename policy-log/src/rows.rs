//! Makes rows of the cells that each format finds, and decides what becomes of a bad one.

use crate::boolean::boolean;
use crate::columns::{Columns, Role};
use crate::damage::text;
use crate::error::{Error, Result, quoted};
use crate::extras::{Cell, Extras};
use crate::file::{Format, LogFile};
use crate::misplaced::{self, Lookalikes};
use crate::options::Options;
use crate::order::{self, Disorder, Order};
use crate::row::{EmptyCase, Ending, Row, Skipped};
use crate::time::{self, Time};
use crate::timeline::Timeline;

/// Takes each row as it is parsed.
pub(crate) trait Sink: FnMut(&Row<'_>) -> Result<()> {}

impl<V: FnMut(&Row<'_>) -> Result<()>> Sink for V {}

/// Between the parser of a format and the sink: it makes each row, counts it, and holds it back if rows are sorted.
pub(crate) struct Rows<'a, V> {
    files: &'a [LogFile<'a>],
    options: &'a Options,
    sink: V,
    skipped: Option<Skipped>,
    timeline: Timeline,
    order: Order<'a>,
    /// The name of this file's column of times, if it has one and no option says which order counts.
    watched: Option<String>,
    /// Whether [`Self::find_times`] has seen a row of this file.
    has_sought_times: bool,
    has_times: bool,
    lookalikes: Lookalikes,
    empty_cases: Vec<EmptyCase>,
    /// How many rows were passed on.
    count: u64,
    file: usize,
    last_line: u64,
    is_at_start: bool,
    // The row that is being made.
    event: Vec<u8>,
    key: Vec<u8>,
    state: Vec<u8>,
    time: Option<Time>,
    guards: Vec<Option<bool>>,
    extras: Extras,
}

impl<'a, V: Sink> Rows<'a, V> {
    pub(crate) fn new(
        options: &'a Options,
        files: &'a [LogFile<'a>],
        order: Order<'a>,
        until: Option<Time>,
        sink: V,
    ) -> Self {
        Self {
            files,
            options,
            sink,
            skipped: options.skip_bad_rows.then(Skipped::default),
            timeline: Timeline::new(until),
            order,
            watched: None,
            has_sought_times: false,
            has_times: options.time_column.is_some(),
            lookalikes: Lookalikes::new(&options.guards),
            empty_cases: Vec::new(),
            count: 0,
            file: 0,
            last_line: 0,
            is_at_start: true,
            event: Vec::new(),
            key: Vec::new(),
            state: Vec::new(),
            time: None,
            guards: vec![None; options.guards.len()],
            extras: Extras::default(),
        }
    }

    pub(crate) fn begin_file(&mut self, file: usize) {
        self.file = file;
        self.last_line = 0;
        self.watched = None;
        self.has_sought_times = false;
        self.guards.fill(None);
        self.extras = Extras::default();
        self.timeline.begin_file();
    }

    pub(crate) fn skips(&self) -> bool {
        self.skipped.is_some()
    }

    /// Whether no row has been sent. Later objects may leave the state out, but the first may not, or a misspelled
    /// column would go unnoticed.
    pub(crate) fn needs_state(&self) -> bool {
        self.is_at_start
    }

    /// Where this file's latest row began, good or bad.
    pub(crate) fn last_line(&self) -> u64 {
        self.last_line
    }

    /// Looks for times among the names and cells of a file's first row, and gives their place if they are to be watched.
    pub(crate) fn find_times<'c>(&mut self, cells: impl Iterator<Item = (&'c str, &'c [u8])> + Clone) -> Option<usize> {
        self.has_sought_times = true;
        let columns = &self.files[self.file].columns;
        let is_free = |name: &str| !columns.list.iter().any(|&column| columns.matches(column, name));
        let numbered = cells.clone().enumerate().map(|(place, (name, cell))| (place, name, cell));
        let place = order::time_column(numbered.filter(|&(_, name, _)| is_free(name)))?;
        self.has_times = true;
        if self.options.time_column.is_some() || self.options.file_order {
            return None;
        }
        self.watched = cells.map(|(name, _)| name.to_owned()).nth(place);
        Some(place)
    }

    /// Stops if the next row, of this key or else the one that was made, has a time before an earlier row of its key,
    /// or one that cannot be read.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "it runs for each row, and is otherwise left as a call")]
    pub(crate) fn check_order(&mut self, line: u64, time: &[u8], key: Option<&[u8]>) -> Result<()> {
        let key = key.unwrap_or(&self.key);
        let Some(disorder) = self.order.check(time, key, line, self.count)? else { return Ok(()) };
        let column = self.watched.as_deref().unwrap_or_default();
        let error = match disorder {
            Disorder::Backwards(earlier) => order::backwards(column, key, earlier, self.files.len() > 1),
            Disorder::Unreadable => order::unreadable(column, time),
        };
        Err(error.at_line(line))
    }

    /// The places in a header whose names look like that of a guard which has no column.
    pub(crate) fn find_lookalikes(&mut self, header: &[String], places: &[Option<usize>]) -> Vec<usize> {
        let columns = &self.files[self.file].columns;
        let of_guards = &places[places.len() - self.guards.len()..];
        let is_alike =
            |&place: &usize| self.lookalikes.guard(&header[place], columns).is_some_and(|it| of_guards[it].is_none());
        (0..header.len()).filter(|&place| !places.contains(&Some(place))).filter(is_alike).collect()
    }

    /// Stops if one of these cells seems to answer a guard that the row that was made leaves open, for a default would
    /// answer in its place.
    pub(crate) fn check_answers<'c>(
        &mut self,
        line: u64,
        cells: impl Iterator<Item = (&'c str, &'c [u8])>,
    ) -> Result<()> {
        if !self.guards.contains(&None) {
            return Ok(());
        }
        let LogFile { columns, format, .. } = &self.files[self.file];
        for (name, _) in cells.filter(|(_, cell)| boolean(cell).is_some()) {
            if let Some(guard) = self.lookalikes.guard(name, columns).filter(|&guard| self.guards[guard].is_none()) {
                let guard = &self.options.guards[guard];
                return Err(misplaced::error(columns.noun, name, guard, *format == Format::Jsonl).at_line(line));
            }
        }
        Ok(())
    }

    /// Passes on a row that has no time and answers no guard, without copying it.
    #[inline]
    pub(crate) fn pass(&mut self, line: u64, event: &[u8], key: &[u8], state: &[u8]) -> Result<()> {
        self.last_line = line;
        self.count += 1;
        (self.sink)(&Row { file: self.file, line, event, key, state, guards: &self.guards, time: None, extras: None })
    }

    /// Makes a row of a cell for each column. If that fails, the row is bad.
    pub(crate) fn make<'c>(&mut self, columns: &Columns<'_>, cells: impl Iterator<Item = &'c [u8]>) -> Result<()> {
        self.event.clear();
        self.key.clear();
        self.state.clear();
        self.extras.arguments.clear();
        self.extras.unreadable_arguments = None;
        self.extras.facts.clear();
        let skips = self.skips();
        let mut guards = self.guards.iter_mut();
        let mut argument = 0;
        let mut fact = 0;
        for (&column, cell) in columns.list.iter().zip(cells) {
            // Otherwise the caller checks the few that it does not know, and stops there.
            if skips && !cell.iter().all(|byte| matches!(byte, 1..=127)) {
                text(cell)?;
            }
            match column.role {
                Role::Event | Role::Key | Role::Time if cell.is_empty() => return Err(columns.empty(column)),
                Role::Event => join(&mut self.event, cell),
                Role::Key if columns.count(Role::Key) > 1 => join_escaped(&mut self.key, cell),
                Role::Key => self.key.extend_from_slice(cell),
                Role::State => self.state.extend_from_slice(cell),
                Role::Time => self.time = Some(time::parse(cell, self.options.time_format.as_deref())?),
                Role::Condition => {}
                Role::Arguments => self.extras.read_arguments(column.name, text(cell)?, &self.options.arguments),
                Role::Argument => {
                    self.extras.arguments.extend(Cell::new(cell, false)?.map(|cell| (argument, cell)));
                    argument += 1;
                }
                Role::Fact => {
                    let is_json = self.files[self.file].format == Format::Jsonl;
                    self.extras.facts.extend(Cell::new(cell, is_json)?.map(|cell| (fact, cell)));
                    fact += 1;
                }
                Role::Guard => *guards.next().expect("each file has the same guards") = answer(column.name, cell)?,
            }
        }
        Ok(())
    }

    /// Gives the row that was made a key that is in no column.
    pub(crate) fn set_key(&mut self, key: &str) {
        key.as_bytes().clone_into(&mut self.key);
    }

    pub(crate) fn reads_params(&self) -> bool {
        self.options.reads_params
    }

    /// Gives the row that is being made its parameters.
    pub(crate) fn set_params(&mut self, params: Vec<(String, String)>) {
        self.extras.params = params;
    }

    /// Notes a case that has no row. Its key has these cells.
    pub(crate) fn add_empty_case(&mut self, line: u64, cells: &[&str]) {
        let mut key = Vec::new();
        for cell in cells {
            if cells.len() > 1 { join_escaped(&mut key, cell.as_bytes()) } else { key.extend(cell.bytes()) }
        }
        self.empty_cases.push(EmptyCase { file: self.file, line, key });
    }

    /// Passes on the row that was made, now or when its time comes.
    pub(crate) fn send(&mut self, line: u64) -> Result<()> {
        self.last_line = line;
        self.is_at_start = false;
        self.count += 1;
        let Self { file, event, key, state, guards, extras, .. } = self;
        let extras = (!extras.is_empty()).then_some(&*extras);
        let row = Row { file: *file, line, event, key, state, guards, time: None, extras };
        match self.time {
            Some(time) => self.timeline.push(time, &row).map_err(|error| error.at_line(line)),
            None => (self.sink)(&row),
        }
    }

    /// [`Self::send`] for a format whose every row names its own cells. It watches the times among them.
    pub(crate) fn send_named<'c>(
        &mut self,
        line: u64,
        mut cells: impl Iterator<Item = (&'c str, &'c [u8])> + Clone,
    ) -> Result<()> {
        self.check_answers(line, cells.clone())?;
        if !self.has_sought_times {
            self.find_times(cells.clone());
        }
        if let Some((_, time)) = self.watched.as_deref().and_then(|watched| cells.find(|&(name, _)| name == watched)) {
            self.check_order(line, time, None)?;
        }
        self.send(line)
    }

    /// Stops at a bad row, or notes it.
    #[cold]
    pub(crate) fn bad(&mut self, line: u64, error: Error) -> Result<()> {
        self.last_line = line;
        let Some(skipped) = &mut self.skipped else { return Err(error.at_line(line)) };
        skipped.add(self.files[self.file].name, line, error.to_string());
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<Ending> {
        let time = self.timeline.replay(self.files, self.options.file_order, self.sink)?;
        Ok(Ending { skipped: self.skipped, time, has_times: self.has_times, empty_cases: self.empty_cases })
    }

    pub(crate) fn into_order(self) -> Order<'a> {
        self.order
    }
}

fn join(joined: &mut Vec<u8>, cell: &[u8]) {
    if !joined.is_empty() {
        joined.push(b'+');
    }
    joined.extend_from_slice(cell);
}

/// A backslash goes before each `+` and backslash of the cell, so that no two lists of cells join to one key.
fn join_escaped(joined: &mut Vec<u8>, cell: &[u8]) {
    join(joined, &[]);
    for &byte in cell {
        if matches!(byte, b'+' | b'\\') {
            joined.push(b'\\');
        }
        joined.push(byte);
    }
}

fn answer(guard: &str, cell: &[u8]) -> Result<Option<bool>> {
    match boolean(cell) {
        None if !cell.is_empty() => Err(no_boolean(guard, text(cell)?)),
        answer => Ok(answer),
    }
}

pub(crate) fn no_boolean(guard: &str, value: &str) -> Error {
    Error::new(
        format!("the answer to the guard {} is {}, which is no boolean", quoted(guard), quoted(value)),
        "write true or false, or leave it out",
    )
}
