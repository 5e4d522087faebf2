//! How a log is written, and what follows from that for each of its files.

use std::path::{Path, PathBuf};

use crate::columns::{Column, Columns, Role, XES_NAME, is_same};
use crate::error::{Error, Result};
use crate::file::{Format, LogFile};

/// One file of a log.
#[derive(Clone, Debug)]
pub struct Input {
    /// `None` is stdin.
    pub path: Option<PathBuf>,
    /// What messages call it.
    pub name: String,
}

/// How a log is written. A column is a field in JSON, and an attribute in XES.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Options {
    /// They are read one after another.
    pub inputs: Vec<Input>,
    /// `None` goes by each file's extension.
    pub format: Option<Format>,
    /// What separates the cells of CSV. `None` goes by the header.
    pub delimiter: Option<u8>,
    /// The columns that hold the event. Without any it is `event`, or `concept:name` in XES.
    pub event_column: Vec<String>,
    /// The columns that hold the key.
    pub key_column: Vec<String>,
    /// The column that gives the state in which a key starts.
    pub state_column: Option<String>,
    /// The column by which the rows are ordered.
    pub time_column: Option<String>,
    /// How times are written, as for `strptime`. `None` is RFC 3339 or an epoch number.
    pub time_format: Option<String>,
    /// When the log ends, written like its times.
    pub until: Option<String>,
    /// The questions that a row may answer with yes or no: in a column of that name, or in JSON's object `guards`.
    pub guards: Vec<String>,
    /// Read JSON's object `params`. Otherwise a field of that name is the log's own.
    pub reads_params: bool,
    /// The names of the arguments to read: in JSON's object `args`, or in columns of these names.
    pub arguments: Vec<String>,
    /// The column that holds the arguments instead, as an object of JSON or a string with one.
    pub args_column: Option<String>,
    /// The columns to read as facts.
    pub facts: Vec<String>,
    /// The path of an array in each object of JSON, whose elements are the rows. A second is an array in those.
    pub each: Vec<String>,
    /// Columns and values. A row counts only if each of these columns has one of its values.
    pub conditions: Vec<(String, String)>,
    /// Take the rows in the order of the log, even if its times run backwards.
    pub file_order: bool,
    /// Go on after a row that cannot be read.
    pub skip_bad_rows: bool,
    /// Take a quoted cell of CSV as text even if its lines look like rows.
    pub trust_quotes: bool,
}

impl Options {
    /// Refuses an option that the formats have no use for, since the user expects it to have an effect.
    pub(crate) fn files(&self) -> Result<Vec<LogFile<'_>>> {
        let files = self.inputs.iter().map(|input| self.file(input)).collect::<Result<Vec<_>>>()?;
        if self.delimiter.is_some() && files.iter().all(|file| file.format != Format::Csv) {
            return Err(Error::new("`--delimiter` is for CSV, and the log is not read as CSV", "pass `--format csv`"));
        }
        if let Some(file) = files.iter().find(|file| file.format == Format::Lines && self.picks_columns()) {
            let error = Error::new(
                "the log is read as one event a line, so it has no columns to pick",
                "pass `--format csv` or `--format jsonl`",
            );
            return Err(if files.len() > 1 { error.at(file.name) } else { error });
        }
        if let Some(file) = files.iter().find(|file| file.format != Format::Jsonl && !self.each.is_empty()) {
            let error = Error::new("`--each` is for JSON, and the log is not read as JSON", "pass `--format jsonl`");
            return Err(if files.len() > 1 { error.at(file.name) } else { error });
        }
        Ok(files)
    }

    fn file<'a>(&'a self, Input { path, name }: &'a Input) -> Result<LogFile<'a>> {
        let path = path.as_deref();
        let extension = path.map(|path| self.format_extension(path)).unwrap_or_default();
        let format = self.format.unwrap_or(match extension.as_str() {
            "csv" | "tsv" => Format::Csv,
            "jsonl" | "ndjson" | "json" => Format::Jsonl,
            "xes" => Format::Xes,
            _ => Format::Lines,
        });
        let usual = if extension == "tsv" { b"\t,;" } else { b",;\t" };
        // A missing file is told now, and not after the hour that the files before it take.
        let metadata = path.map(Path::metadata).transpose();
        let metadata = metadata.map_err(|error| Error::from(error).at(name))?;
        Ok(LogFile {
            path,
            name,
            length: metadata.filter(std::fs::Metadata::is_file).map(|file| file.len()),
            format,
            delimiters: self.delimiter.map_or_else(|| usual.to_vec(), |delimiter| vec![delimiter]),
            trusts_quotes: self.trust_quotes,
            columns: self.columns(format),
        })
    }

    /// The extension that tells the format: `csv` for `a.csv.gz`, and for the rotated `a.csv.2`.
    fn format_extension(&self, path: &Path) -> String {
        let stem = |path: &Path| PathBuf::from(path.file_stem().unwrap_or_default());
        let is_packed = extension(path) == "gz";
        let path = if is_packed { stem(path) } else { path.to_owned() };
        let last = extension(&path);
        // On its own `a.csv.2` is a list of events, as is any file with an unknown extension.
        let may_be_rotated = is_packed || self.inputs.len() > 1 || self.picks_columns();
        if may_be_rotated && last.parse::<u32>().is_ok() { extension(&stem(&path)) } else { last }
    }

    fn picks_columns(&self) -> bool {
        self.picked().next().is_some()
    }

    fn picked(&self) -> impl Iterator<Item = Column<'_>> {
        let roles = [
            (Role::Event, self.event_column.as_slice()),
            (Role::Key, self.key_column.as_slice()),
            (Role::State, self.state_column.as_slice()),
            (Role::Time, self.time_column.as_slice()),
            (Role::Arguments, self.args_column.as_slice()),
        ];
        let is_first = |&(at, (name, _)): &(usize, &(String, String))| {
            !self.conditions[..at].iter().any(|(earlier, _)| is_same(earlier, name))
        };
        let asked = self.conditions.iter().enumerate().filter(is_first);
        let asked = asked.map(|(_, (name, _))| Column { name, role: Role::Condition });
        roles.into_iter().flat_map(|(role, names)| with_role(role, names)).chain(asked)
    }

    fn columns(&self, format: Format) -> Columns<'_> {
        let (event, noun) = match format {
            Format::Lines | Format::Csv => ("event", "column"),
            Format::Jsonl => ("event", "field"),
            Format::Xes => (XES_NAME, "attribute"),
        };
        let default = self.event_column.is_empty().then_some(Column { name: event, role: Role::Event });
        let mut list: Vec<Column<'_>> = default.into_iter().chain(self.picked()).collect();
        match format {
            _ if self.args_column.is_some() || self.arguments.is_empty() => {}
            Format::Jsonl => list.push(Column { name: "args", role: Role::Arguments }),
            Format::Lines | Format::Csv | Format::Xes => list.extend(with_role(Role::Argument, &self.arguments)),
        }
        list.extend(with_role(Role::Fact, &self.facts).chain(with_role(Role::Guard, &self.guards)));
        Columns { list, noun, each: &self.each, conditions: &self.conditions }
    }
}

fn with_role(role: Role, names: &[String]) -> impl Iterator<Item = Column<'_>> {
    names.iter().map(move |name| Column { name, role })
}

/// In lower case, or nothing.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
