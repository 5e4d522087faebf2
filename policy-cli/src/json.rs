//! Writes JSON that is safe on a terminal.

use std::io;
use std::time::Duration;

use policy_compiler::{Answers, Beginning, Timeline};
use serde::Serialize;
use serde_json::{Value, json};

use crate::exit::{Failure, Result};
use crate::terminal;

/// For each event of a trace, an object of what the guards answered.
pub fn answers(steps: &[Answers]) -> Value {
    steps.iter().map(|step| step.iter().cloned().collect::<Value>()).collect()
}

/// The arguments of one call of a trace, as an object.
pub fn arguments(arguments: &[(String, String)]) -> Value {
    arguments.iter().map(|(name, spelling)| (name.as_str(), argument(spelling))).collect()
}

/// The value that the language spells so. Its only escape is `\U` with eight digits.
fn argument(spelling: &str) -> Value {
    let Some(quoted) = spelling.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return scalar(spelling);
    };
    let mut pieces = quoted.split("\\U");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for (digits, rest) in pieces.filter_map(|piece| piece.split_at_checked(8)) {
        text.extend(u32::from_str_radix(digits, 16).ok().and_then(char::from_u32));
        text.push_str(rest);
    }
    text.into()
}

/// The parameters and the answers that decided a start.
pub fn beginning(Beginning { params, answers }: &Beginning) -> Value {
    json!({ "params": self::params(params), "answers": answers.iter().cloned().collect::<Value>() })
}

/// The times of a trace, in seconds.
pub fn timeline(timeline: &Timeline) -> Value {
    let length = |(after, timer, length): &(usize, String, Duration)| json!({ "after": after, "timer": timer, "length": length.as_secs_f64() });
    json!({
        "times": timeline.times.iter().map(Duration::as_secs_f64).collect::<Value>(),
        "lengths": timeline.lengths.iter().map(length).collect::<Value>(),
        "end": timeline.end.as_ref().map(Duration::as_secs_f64),
    })
}

/// An object of booleans, numbers and words, as in a serialized decision.
pub fn params(params: &[(String, String)]) -> Value {
    params.iter().map(|(name, spelling)| (name.as_str(), scalar(spelling))).collect()
}

/// A boolean, a number or a word.
pub fn scalar(spelling: &str) -> Value {
    let flag = spelling.parse::<bool>().map(Value::from);
    flag.or_else(|_| spelling.parse::<i64>().map(Value::from)).unwrap_or_else(|_| spelling.into())
}

/// Writes one line.
pub fn write(out: &mut Vec<u8>, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Ascii))?;
    out.push(b'\n');
    Ok(())
}

pub fn print(value: &impl Serialize) -> Result<()> {
    let mut line = Vec::new();
    write(&mut line, value).map_err(|error| Failure::unwritable(&error))?;
    terminal::print_exactly(&String::from_utf8_lossy(&line))
}

/// JSON itself escapes only C0 controls, which leaves others that a terminal obeys.
struct Ascii;

impl serde_json::ser::Formatter for Ascii {
    fn write_string_fragment<W: ?Sized + io::Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if fragment.bytes().all(|byte| byte <= b'~') {
            return out.write_all(fragment.as_bytes());
        }
        fragment.encode_utf16().try_for_each(|unit| match u8::try_from(unit) {
            Ok(byte @ ..=b'~') => out.write_all(&[byte]),
            _ => write!(out, "\\u{unit:04x}"),
        })
    }
}
