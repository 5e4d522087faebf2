//! Reads JSON as events, which keep each number's text and both of two equal keys.

use json_event_parser::{JsonEvent, JsonSyntaxError, LowLevelJsonParser};
use policy_compiler::Diagnostic;
use policy_compiler::text::{lookalike_help, printable};

use super::number::read_number;
use super::refusal::refusal;
use super::tree::{Event, Tree};
use super::{Map, Value};

pub(super) fn read(text: &str) -> Result<Map, Diagnostic> {
    let mut parser = LowLevelJsonParser::new();
    // What the parser consumes for an event starts with the separators before it.
    let mut tree = Tree::new(|(start, end): (usize, usize)| {
        start + text.as_bytes()[start..end].iter().take_while(|byte| b" \t\r\n,:".contains(byte)).count()..end
    });
    let mut offset = 0;
    loop {
        let step = parser.parse_next(&text.as_bytes()[offset..], true);
        let Some(event) = step.event else { return tree.finish() };
        let event = event.map_err(|error| syntax_error(text, &error))?;
        tree.push(translate(event), (offset, offset + step.consumed_bytes))?;
        offset += step.consumed_bytes;
    }
}

fn translate(event: JsonEvent<'_>) -> Result<Event, Diagnostic> {
    Ok(match event {
        JsonEvent::Null => Event::Scalar(Value::Null),
        JsonEvent::Boolean(value) => Event::Scalar(Value::Bool(value)),
        JsonEvent::Number(text) => Event::Scalar(read_number(&text)?),
        JsonEvent::String(text) | JsonEvent::ObjectKey(text) => Event::Scalar(Value::String(text.into_owned())),
        JsonEvent::StartObject => Event::StartMap,
        JsonEvent::StartArray => Event::StartList,
        JsonEvent::EndObject | JsonEvent::EndArray => Event::End,
    })
}

fn syntax_error(text: &str, error: &JsonSyntaxError) -> Diagnostic {
    let at = usize::try_from(error.location().start.offset).unwrap_or(text.len());
    let fix = match text.get(at..).and_then(|rest| rest.chars().next()) {
        None => "close every string, list and mapping; the file may have been cut short",
        Some('/' | '#') => "JSON has no comments; delete this one",
        Some('`') => "remove the Markdown fence around the JSON",
        Some('N' | 'I') => "a manifest has no NaN or Infinity; write a finite number, null or a quoted string",
        Some('\'') => "JSON strings take double quotes (\")",
        Some('\\') => "write a backslash as \\\\, and a character as itself or as a complete \\u escape or pair",
        Some(c) => lookalike_help(c).unwrap_or("correct the syntax here, or read the file as YAML if it is YAML"),
    };
    refusal(format!("invalid JSON: {}", printable(error.message())), fix).at(at..at)
}
