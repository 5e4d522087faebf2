//! A log of JSON objects: one a line, or all in an array.

use std::borrow::Cow;
use std::io::Read;

use serde_json::value::RawValue;

use crate::columns::{Column, Columns, Role, is_same};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::lines::Lines;
use crate::object::{Members, json_cause};
use crate::rewind::Rewind;
use crate::row::Params;
use crate::rows::{self, Rows, Sink};
use crate::{damage, json_array, misplaced};

/// The field that holds the guards' answers.
const GUARDS: Column<'static> = Column { name: "guards", role: Role::State };
/// The field that holds the parameters.
const PARAMS: Column<'static> = Column { name: "params", role: Role::State };

type Fields<'a> = [(String, &'a RawValue)];

pub(crate) fn read(reader: impl Read, columns: &Columns<'_>, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
    let mut reader = Rewind::new(reader);
    let is_array = json_array::begins(&mut reader)?;
    reader.go_to(0);
    reader.stop_keeping();
    let each = |rows: &mut Rows<'_, _>, line: u64, text: &str| {
        let parsed = serde_json::from_str(text).map_err(|error| invalid(text, &error));
        let (fields, guards) = match parsed.and_then(|Members(fields)| guards(&fields, columns).map(|it| (fields, it)))
        {
            Ok(parsed) => parsed,
            Err(error) => return rows.bad(line, error),
        };
        // Skipping such a row would skip a misspelled answer along with its event.
        check_guards(&guards, columns).map_err(|error| error.at_line(line))?;
        if rows.reads_params() {
            match params(&fields, columns) {
                Ok(params) => rows.set_params(params),
                Err(error) => return rows.bad(line, error),
            }
        }
        let cells = cells(&fields, &guards, columns, rows.needs_state());
        if let Err(error) = cells.and_then(|cells| rows.make(columns, cells.iter().map(|it| it.as_bytes()))) {
            return rows.bad(line, error);
        }
        if guards.is_empty() && columns.count(Role::Guard) > 0 {
            check_misnamed_guards(&fields, line, rows)?;
        }
        rows.send_named(line, fields.iter().map(|(name, value)| (name.as_str(), unquoted(value))))
    };
    if is_array { json_array::for_each(reader, rows, each) } else { Lines::new(reader).for_each(rows, each) }
}

/// What the object has for each column.
fn cells<'t>(
    fields: &Fields<'t>,
    guards: &Fields<'t>,
    columns: &Columns<'_>,
    needs_state: bool,
) -> Result<Vec<Cow<'t, str>>> {
    let cell = |&column: &Column<'_>| {
        if column.role == Role::Guard {
            return match field(guards, column, columns)?.map(RawValue::get) {
                None | Some("null") => Ok(Cow::Borrowed("")),
                Some(answer @ ("true" | "false")) => Ok(Cow::Borrowed(answer)),
                Some(other) => Err(rows::no_boolean(column.name, other)),
            };
        }
        match reach(fields, column, columns)? {
            Some(value) => scalar(column, value.get()),
            None if column.role == Role::State && !needs_state => Ok(Cow::Borrowed("")),
            None => Err(columns.missing(column, paths(fields).iter().map(String::as_str))),
        }
    };
    columns.list.iter().map(cell).collect()
}

fn field<'t>(fields: &Fields<'t>, wanted: Column<'_>, columns: &Columns<'_>) -> Result<Option<&'t RawValue>> {
    Ok(columns.find(wanted, fields.iter().map(|(name, _)| name.as_str()))?.map(|place| fields[place].1))
}

/// The field of that name, or else the one that its dots lead to. An object's own name may have dots too.
fn reach<'t>(fields: &Fields<'t>, wanted: Column<'_>, columns: &Columns<'_>) -> Result<Option<&'t RawValue>> {
    if let Some(value) = field(fields, wanted, columns)? {
        return Ok(Some(value));
    }
    for (dot, _) in wanted.name.rmatch_indices('.') {
        let outer = &wanted.name[..dot];
        let inner = &wanted.name[dot + 1..];
        if let Some(object) = field(fields, Column { name: outer, ..wanted }, columns)?
            && let Ok(Members(fields)) = serde_json::from_str(object.get())
            && let Some(value) = reach(&fields, Column { name: inner, ..wanted }, columns)?
        {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

/// The names that a flag could give, one object deep.
#[cold]
fn paths(fields: &Fields<'_>) -> Vec<String> {
    let paths = |(name, value): &(String, &RawValue)| match serde_json::from_str(value.get()) {
        Ok(Members(inner)) if !inner.is_empty() && name.len() < 100 && !is_same(name, GUARDS.name) => {
            inner.iter().map(|(inner, _)| format!("{name}.{inner}")).collect()
        }
        _ => vec![name.clone()],
    };
    fields.iter().flat_map(paths).collect()
}

fn guards<'t>(fields: &Fields<'t>, columns: &Columns<'_>) -> Result<Vec<(String, &'t RawValue)>> {
    match field(fields, GUARDS, columns)?.map(RawValue::get) {
        None | Some("null") => Ok(Vec::new()),
        // The field is the log's own, where there is no guard to answer.
        Some(other) if !other.starts_with('{') && columns.count(Role::Guard) == 0 => Ok(Vec::new()),
        Some(object) => serde_json::from_str(object).map(|Members(answers)| answers).map_err(|_| {
            let problem = format!("the field 'guards' is {}, which is no object", quoted(object));
            Error::new(problem, r#"write an object of booleans, such as {"door_shut": true}"#)
        }),
    }
}

fn params(fields: &Fields<'_>, columns: &Columns<'_>) -> Result<Option<Params>> {
    let Some(object) = field(fields, PARAMS, columns)?.map(RawValue::get).filter(|&it| it != "null") else {
        return Ok(None);
    };
    let Members(members) = serde_json::from_str(object).map_err(|_| {
        let problem = format!("the field 'params' is {}, which is no object", quoted(object));
        Error::new(problem, r#"write an object of values, such as {"listen_only": true, "channel": 3}"#)
    })?;
    let spelled = |value: &str| serde_json::from_str(value).unwrap_or_else(|_| value.to_owned());
    let given = members.into_iter().filter(|(_, value)| value.get() != "null");
    Ok(Some(Params(given.map(|(name, value)| (name, spelled(value.get()))).collect())))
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
fn check_misnamed_guards(fields: &Fields<'_>, line: u64, rows: &mut Rows<'_, impl Sink>) -> Result<()> {
    for (name, value) in fields {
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
