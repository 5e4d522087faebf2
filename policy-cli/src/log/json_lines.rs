//! A log with one JSON object a line.

use std::io::Read;

use policy_compiler::text::quoted;
use serde_json::value::RawValue;

use super::columns::{self, Columns, Header};
use super::{Lines, Row};
use crate::exit::{Failure, Result};
use crate::json::{self, Members};

pub(super) fn read(
    reader: impl Read,
    wanted: &Columns<&str>,
    mut visit: impl FnMut(&Row<'_>) -> Result<()>,
) -> Result<()> {
    let mut lines = Lines::new(reader);
    let mut is_first = true;
    while let Some((line, text)) = lines.next_line()? {
        if !text.is_empty() {
            let Columns { event, key, state } = fields(text, wanted, is_first).map_err(|it| it.at_line(line))?;
            let (key, state) = (key.unwrap_or_default(), state.unwrap_or_default());
            visit(&Row { line, event: event.as_bytes(), key: key.as_bytes(), state: state.as_bytes() })?;
            is_first = false;
        }
    }
    Ok(())
}

fn fields(text: &str, wanted: &Columns<&str>, is_first: bool) -> Result<Columns<String>> {
    let Members(members) = serde_json::from_str(text).map_err(|error| {
        Failure::new(json::cause(&error), r#"put one whole object on each line, such as {"event": "submit"}"#)
    })?;
    let header = Header { names: members.iter().map(|(name, _)| name.as_str()).collect(), noun: "field" };
    // Later lines may leave the state out. The first may not, or a misspelled flag would go unnoticed.
    let state = wanted.state.filter(|name| is_first || header.has(name));
    let places = header.locate(&Columns { state, ..*wanted })?;

    let optional = |place: usize| scalar(&members[place].0, members[place].1);
    let required = |place: usize| match optional(place)? {
        value if value.is_empty() => Err(columns::empty(&members[place].0, "field")),
        value => Ok(value),
    };
    Ok(Columns {
        event: required(places.event)?,
        key: places.key.map(required).transpose()?,
        state: places.state.map(optional).transpose()?,
    })
}

/// What the same value would be as a cell of a CSV file.
fn scalar(name: &str, value: &RawValue) -> Result<String> {
    match value.get() {
        "null" => Ok(String::new()),
        // An integer keeps its digits, however many, so that two long ids never round to one key.
        integer if integer.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') => Ok(integer.to_owned()),
        other => serde_json::from_str::<String>(other).map(|string| string.trim().to_owned()).map_err(|_| {
            Failure::new(format!("the field {} is {}", quoted(name), quoted(other)), "write a string or an integer")
        }),
    }
}
