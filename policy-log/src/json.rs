//! A log of JSON objects: one a line, or all in an array.

use std::borrow::Cow;
use std::io::Read;

use serde_json::value::RawValue;

use crate::columns::{Column, Columns, Role};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::fields::{Fields, Scope, field, reach};
use crate::lines::Lines;
use crate::object::{Members, json_cause};
use crate::rewind::Rewind;
use crate::rows::{self, Rows, Sink};
use crate::{damage, json_array, misplaced};

/// The field that holds the guards' answers.
const GUARDS: Column<'static> = Column { name: "guards", role: Role::State };
/// The field that holds the parameters.
const PARAMS: Column<'static> = Column { name: "params", role: Role::State };

pub(crate) fn read(reader: impl Read, columns: &Columns<'_>, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
    let mut reader = Rewind::new(reader);
    let is_array = json_array::begins(&mut reader)?;
    reader.go_to(0);
    reader.stop_keeping();
    let each = |rows: &mut Rows<'_, _>, line: u64, text: &str| match serde_json::from_str(text) {
        Ok(Members(fields)) => unfold(Scope { fields: &fields, outer: None }, columns.each, line, columns, rows),
        Err(error) => rows.bad(line, invalid(text, &error)),
    };
    if is_array { json_array::for_each(reader, rows, each) } else { Lines::new(reader).for_each(rows, each) }
}

/// Sends a row for each element of the arrays at these paths, or for the object itself if there are none.
fn unfold(
    scope: Scope<'_, '_>,
    paths: &[String],
    line: u64,
    columns: &Columns<'_>,
    rows: &mut Rows<'_, impl Sink>,
) -> Result<()> {
    let Some((path, paths)) = paths.split_first() else { return send(scope, line, columns, rows) };
    match elements(scope, path, columns) {
        Ok(elements) => elements.iter().try_for_each(|Members(fields)| {
            unfold(Scope { fields, outer: Some((path, &scope)) }, paths, line, columns, rows)
        }),
        Err(error) => rows.bad(line, error),
    }
}

fn elements<'t>(scope: Scope<'_, 't>, path: &str, columns: &Columns<'_>) -> Result<Vec<Members<'t>>> {
    match reach(scope.fields, Column { name: path, role: Role::State }, columns)?.map(RawValue::get) {
        None | Some("null") => Ok(Vec::new()),
        // Some transcripts have a text in place of the list of a message's parts.
        Some(text) if text.starts_with('"') && !is_picked(scope, columns)? => Ok(Vec::new()),
        Some(array) => serde_json::from_str(array).map_err(|_| {
            Error::new(
                format!("the field {} is {}, which is no array of objects", quoted(path), quoted(array)),
                "name the right one with `--each`, or leave out such rows with `--where`",
            )
        }),
    }
}

fn is_picked(scope: Scope<'_, '_>, columns: &Columns<'_>) -> Result<bool> {
    if columns.conditions.is_empty() {
        return Ok(true);
    }
    for &column in columns.list.iter().filter(|column| column.role == Role::Condition) {
        let value = scope.get(column, columns)?.map_or("null", RawValue::get);
        // A boolean or a fraction is compared as it is spelled.
        let cell = scalar(column, value).unwrap_or(Cow::Borrowed(value));
        if !columns.admits(column, cell.as_bytes()) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn send(scope: Scope<'_, '_>, line: u64, columns: &Columns<'_>, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
    match is_picked(scope, columns) {
        Ok(true) => {}
        Ok(false) => return Ok(()),
        Err(error) => return rows.bad(line, error),
    }
    let guards = match guards(scope, columns) {
        Ok(guards) => guards,
        Err(error) => return rows.bad(line, error),
    };
    // Skipping such a row would skip a misspelled answer along with its event.
    check_guards(&guards, columns).map_err(|error| error.at_line(line))?;
    if rows.reads_params() {
        match params(scope, columns) {
            Ok(params) => rows.set_params(params),
            Err(error) => return rows.bad(line, error),
        }
    }
    let cells = cells(scope, &guards, columns, rows.needs_state());
    if let Err(error) = cells.and_then(|cells| rows.make(columns, cells.iter().map(|it| it.as_bytes()))) {
        return rows.bad(line, error);
    }
    if guards.is_empty() && columns.count(Role::Guard) > 0 {
        check_misnamed_guards(scope, line, rows)?;
    }
    rows.send_named(line, scope.all_fields().map(|(name, value)| (name.as_str(), unquoted(value))))
}

/// What the object has for each column.
fn cells<'t>(
    scope: Scope<'_, 't>,
    guards: &Fields<'t>,
    columns: &Columns<'_>,
    needs_state: bool,
) -> Result<Vec<Cow<'t, str>>> {
    let cell = |&column: &Column<'_>| match column.role {
        Role::Guard => match field(guards, column, columns)?.map(RawValue::get) {
            None | Some("null") => Ok(Cow::Borrowed("")),
            Some(answer @ ("true" | "false")) => Ok(Cow::Borrowed(answer)),
            Some(other) => Err(rows::no_boolean(column.name, other)),
        },
        Role::Condition => Ok(Cow::Borrowed("")),
        Role::Arguments | Role::Argument | Role::Fact => {
            Ok(Cow::Borrowed(scope.get(column, columns)?.map_or("", RawValue::get)))
        }
        Role::Event | Role::Key | Role::State | Role::Time => match scope.get(column, columns)? {
            Some(value) => scalar(column, value.get()),
            None if column.role == Role::State && !needs_state => Ok(Cow::Borrowed("")),
            None => Err(columns.missing(column, scope.paths().iter().map(String::as_str))),
        },
    };
    columns.list.iter().map(cell).collect()
}

fn guards<'t>(scope: Scope<'_, 't>, columns: &Columns<'_>) -> Result<Vec<(String, &'t RawValue)>> {
    match scope.get(GUARDS, columns)?.map(RawValue::get) {
        None | Some("null") => Ok(Vec::new()),
        // The field is the log's own, where there is no guard to answer.
        Some(other) if !other.starts_with('{') && columns.count(Role::Guard) == 0 => Ok(Vec::new()),
        Some(object) => serde_json::from_str(object).map(|Members(answers)| answers).map_err(|_| {
            let problem = format!("the field 'guards' is {}, which is no object", quoted(object));
            Error::new(problem, r#"write an object of booleans, such as {"door_shut": true}"#)
        }),
    }
}

fn params(scope: Scope<'_, '_>, columns: &Columns<'_>) -> Result<Vec<(String, String)>> {
    let Some(object) = scope.get(PARAMS, columns)?.map(RawValue::get).filter(|&it| it != "null") else {
        return Ok(Vec::new());
    };
    let Members(members) = serde_json::from_str(object).map_err(|_| {
        let problem = format!("the field 'params' is {}, which is no object", quoted(object));
        Error::new(problem, r#"write an object of values, such as {"listen_only": true, "channel": 3}"#)
    })?;
    let spelled = |value: &str| serde_json::from_str(value).unwrap_or_else(|_| value.to_owned());
    let given = members.into_iter().filter(|(_, value)| value.get() != "null");
    Ok(given.map(|(name, value)| (name, spelled(value.get()))).collect())
}

/// A misspelled answer would leave its guard unanswered, unnoticed.
fn check_guards(answers: &Fields<'_>, columns: &Columns<'_>) -> Result<()> {
    let guards = || columns.list.iter().filter(|column| column.role == Role::Guard);
    let Some((name, _)) = answers.iter().find(|(name, _)| !guards().any(|&guard| columns.matches(guard, name))) else {
        return Ok(());
    };
    Err(ErrorKind::UnknownGuard { name: name.clone(), known: guards().map(|guard| guard.name.to_owned()).collect() }
        .into())
}

/// Looks for answers in an object whose name is one slip from `guards`.
fn check_misnamed_guards(scope: Scope<'_, '_>, line: u64, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
    for (name, value) in scope.all_fields() {
        if value.get().starts_with('{')
            && misplaced::is_slip(name, GUARDS.name)
            && let Ok(Members(answers)) = serde_json::from_str(value.get())
        {
            rows.check_answers(line, answers.iter().map(|(name, value)| (name.as_str(), unquoted(value))))?;
        }
    }
    Ok(())
}

fn unquoted(value: &RawValue) -> &[u8] {
    value.get().trim_matches('"').as_bytes()
}

/// What the same value would be as a cell of a CSV file.
fn scalar<'t>(column: Column<'_>, value: &'t str) -> Result<Cow<'t, str>> {
    let is_number = value.starts_with(|first: char| first.is_ascii_digit() || first == '-');
    match value {
        "null" => Ok(Cow::Borrowed("")),
        // A number keeps its digits, however many, so that two long ids never round to one key.
        _ if is_number && (column.role == Role::Time || !value.contains(['.', 'e', 'E'])) => Ok(Cow::Borrowed(value)),
        _ if value.starts_with('"') && !value.contains('\\') => Ok(Cow::Borrowed(value[1..value.len() - 1].trim())),
        _ => serde_json::from_str::<String>(value).map(|string| string.trim().to_owned().into()).map_err(|_| {
            let help = if value.starts_with('{') {
                format!("pick one of its fields, as in {}", quoted(&format!("{}.name", column.name)))
            } else {
                "write a string or an integer".to_owned()
            };
            Error::new(format!("the field {} is {}", quoted(column.name), quoted(value)), help)
        }),
    }
}

#[cold]
fn invalid(text: &str, error: &serde_json::Error) -> Error {
    let cause = json_cause(error);
    let runs_into_another = text.matches('{').count() > text.matches('}').count();
    if text == "{" {
        let help = "put one whole object on each line, as `jq -c` does, or all of them in an array";
        Error::new("the object does not end on its line, so it is indented or torn", help)
    } else if !text.starts_with(['{', '[']) {
        damage::footer("this is not a JSON object", text.as_bytes())
    } else if error.is_eof() || (runs_into_another && !error.is_data()) {
        damage::torn(&cause)
    } else {
        let help = r#"write one object for each event, such as {"event": "submit"}, or pass `--skip-bad-rows`"#;
        Error::new(cause, help)
    }
}
