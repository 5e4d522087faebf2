//! One line of canonical text: its parts, and the scalars that they spell.

use std::ops::Range;

use policy_compiler::Diagnostic;
use policy_compiler::prml::{is_plain, render_string};
use policy_compiler::text::{printable, quoted};

use super::number::{is_json_number, read_number, render_float};
use super::refusal::{list_in_list, refusal};
use super::{Map, Value};

/// The longest corrected spelling that a message shows.
const MAX_SHOWN_BYTES: usize = 120;

/// A part of a line, and the offset where it starts.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
}

/// `key: value`, `key:` or `value`, after an indent and perhaps a dash.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) indent: usize,
    pub(super) has_dash: bool,
    /// All that follows the indent and the dash.
    pub(super) content: Token<'a>,
}

impl<'a> Line<'a> {
    /// Takes apart a line without its LF.
    pub(super) fn read(line: Token<'a>) -> Result<Self, Diagnostic> {
        let indent = line.text.bytes().take_while(|&byte| byte == b' ').count();
        let body = line.skip(indent);
        let has_dash = body.text.starts_with("- ");
        let content = if has_dash { body.skip(2) } else { body };
        let broken = match content.text.as_bytes() {
            [] if !has_dash => refusal("blank lines are not allowed", "delete the line"),
            [] | [.., b' '] => {
                let spaces = line.skip(line.text.trim_end_matches(' ').len());
                return Err(refusal("trailing spaces are not allowed", "delete them").at(spaces.range()));
            }
            [b'#', ..] => comment(),
            [b' ', ..] => extra_space(),
            b"---" | b"..." if !has_dash => refusal("document markers are not allowed", "delete the line"),
            b"-" if !has_dash => refusal("a list item must start on the line of its dash", "join the two lines"),
            [b'-', b' ', ..] | b"[]" if has_dash => list_in_list(),
            _ => return Ok(Self { indent, has_dash, content }),
        };
        Err(broken.at(content.range()))
    }

    /// The key and, if it is on this line, its value. `None` if the line has no key.
    pub(super) fn entry(&self) -> Option<(Token<'a>, Option<Token<'a>>)> {
        let Token { text, start } = self.content;
        let bytes = text.as_bytes();
        let colon = (quoted_length(text).unwrap_or(0)..bytes.len())
            .find(|&at| bytes[at] == b':' && matches!(bytes.get(at + 1), None | Some(b' ')))?;
        let value = (colon + 1 < text.len()).then(|| self.content.skip(colon + 2));
        Some((Token { text: &text[..colon], start }, value))
    }
}

impl Token<'_> {
    pub(super) fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    fn skip(self, bytes: usize) -> Self {
        Self { text: &self.text[bytes..], start: self.start + bytes }
    }

    pub(super) fn key(self) -> Result<String, Diagnostic> {
        read_string(self.text).map_err(|broken| broken.at(self.range()))
    }

    /// The scalar, empty mapping or empty list that this spells.
    pub(super) fn value(self) -> Result<Value, Diagnostic> {
        match self.text {
            "null" => Ok(Value::Null),
            "true" => Ok(Value::Bool(true)),
            "false" => Ok(Value::Bool(false)),
            "{}" => Ok(Value::Map(Map::new())),
            "[]" => Ok(Value::List(Vec::new())),
            // Before numbers, because `1e5` is a string here.
            text if is_plain(text) => Ok(Value::String(text.to_owned())),
            text if is_json_number(text) => read_canonical_number(text),
            text => read_string(text).map(Value::String),
        }
        .map_err(|broken| broken.at(self.range()))
    }
}

fn read_canonical_number(text: &str) -> Result<Value, Diagnostic> {
    let number = read_number(text)?;
    let spelling = match &number {
        Value::Float(float) => &render_float(*float),
        Value::Integer(digits) => digits,
        _ => text,
    };
    if spelling != text {
        let cause = format!("the number {} is not in its canonical spelling", quoted(text));
        return Err(refusal(cause, format!("write {spelling}")));
    }
    Ok(number)
}

fn read_string(text: &str) -> Result<String, Diagnostic> {
    if is_plain(text) {
        return Ok(text.to_owned());
    }
    if quoted_length(text) != Some(text.len()) {
        return Err(why_not_a_string(text));
    }
    let string = text[1..text.len() - 1].replace("''", "'");
    if is_plain(&string) {
        return Err(refusal(format!("the string {} must not be quoted", quoted(&string)), "remove the quotes"));
    }
    Ok(string)
}

/// The length of the single-quoted string that starts `text`, quotes included, if one does.
fn quoted_length(text: &str) -> Option<usize> {
    let mut rest = text.strip_prefix('\'')?;
    loop {
        rest = rest.split_once('\'')?.1;
        match rest.strip_prefix('\'') {
            Some(after_doubled) => rest = after_doubled,
            None => return Some(text.len() - rest.len()),
        }
    }
}

/// The likeliest mistake behind text that is neither plain nor single-quoted.
fn why_not_a_string(text: &str) -> Diagnostic {
    match text.as_bytes().first() {
        Some(b'#') => comment(),
        _ if text[quoted_length(text).unwrap_or(0)..].contains(" #") => comment(),
        _ if text.starts_with(' ') || text.ends_with(' ') => extra_space(),
        Some(b'\'') => refusal(
            "a quoted string must end at its closing quote, on the same line",
            "close the string, and double each ' inside it",
        ),
        Some(b'"') => refusal("double quotes are not allowed", "use single quotes, or none if the string is plain"),
        Some(b'[' | b'{') => refusal(
            "only an empty list or mapping is written in brackets, as [] or {}",
            "give each item or key its own line",
        ),
        _ => {
            let fix = if text.len() > MAX_SHOWN_BYTES {
                "put it in single quotes".to_owned()
            } else {
                format!("if it is a string, write {}", printable(&render_string(text)))
            };
            refusal(format!("{} needs quotes, or its canonical spelling if it is not a string", quoted(text)), fix)
        }
    }
}

fn comment() -> Diagnostic {
    refusal("comments are not allowed", "delete the comment, or quote the string if the # belongs to it")
}

fn extra_space() -> Diagnostic {
    refusal("extra spaces are not allowed", "write one space after a colon or a dash, and none before a colon")
}
