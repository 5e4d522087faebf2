//! Reads YAML as events, so that nothing is expanded or converted before it can be refused.

use policy_compiler::Diagnostic;
use policy_compiler::prml::implicit::{self, is_digits, without_sign};
use policy_compiler::text::{lookalike_help, printable, quoted};
use saphyr_parser::{Event as YamlEvent, Marker, Parser, ScalarStyle, ScanError, Span};

use super::number::{is_json_number, non_finite, read_number};
use super::refusal::{self, refusal};
use super::tree::{Event, Tree};
use super::{Map, Value};

/// The id that the parser gives a node without an anchor.
const NO_ANCHOR: usize = 0;

pub(super) fn read(text: &str) -> Result<Map, Diagnostic> {
    let mut tree = Tree::new(|span: Span| offset(text, span.start)..offset(text, span.end));
    let mut in_first_document = true;
    for step in Parser::new_from_str(text) {
        let (event, span) = step.map_err(|error| syntax_error(text, &error))?;
        let event = match event {
            YamlEvent::DocumentEnd => {
                in_first_document = false;
                continue;
            }
            YamlEvent::DocumentStart(_) if !in_first_document => {
                Err(refusal("a second YAML document starts here", "keep one manifest in each file"))
            }
            YamlEvent::Nothing | YamlEvent::StreamStart | YamlEvent::StreamEnd | YamlEvent::DocumentStart(_) => {
                continue;
            }
            YamlEvent::Scalar(.., Some(_))
            | YamlEvent::MappingStart(_, Some(_))
            | YamlEvent::SequenceStart(_, Some(_)) => {
                Err(refusal("this value has a tag, and tags are not allowed", "remove the tag; quotes make a string"))
            }
            YamlEvent::Scalar(word, ScalarStyle::Plain, NO_ANCHOR, _) if word == "<<" && tree.expects_key() => Err(
                refusal("merge keys are not allowed", "write the merged keys out, or quote '<<' to use it as a key"),
            ),
            YamlEvent::Scalar(word, ScalarStyle::Plain, NO_ANCHOR, _) => read_plain(&word).map(Event::Scalar),
            YamlEvent::Scalar(string, _, NO_ANCHOR, _) => Ok(Event::Scalar(Value::String(string.into_owned()))),
            YamlEvent::MappingStart(NO_ANCHOR, _) => Ok(Event::StartMap),
            YamlEvent::SequenceStart(NO_ANCHOR, _) => Ok(Event::StartList),
            YamlEvent::MappingEnd | YamlEvent::SequenceEnd => Ok(Event::End),
            YamlEvent::Alias(_)
            | YamlEvent::Scalar(..)
            | YamlEvent::MappingStart(..)
            | YamlEvent::SequenceStart(..) => Err(refusal(
                "this value has an anchor, and anchors and aliases are not allowed",
                "remove the &name, and write the value out in place of each *name",
            )),
        };
        tree.push(event, span)?;
    }
    tree.finish()
}

/// An unquoted scalar. Numbers and dates that parsers read in different ways are refused.
fn read_plain(word: &str) -> Result<Value, Diagnostic> {
    match word {
        "" | "~" | "null" | "Null" | "NULL" => Ok(Value::Null),
        "true" | "True" | "TRUE" => Ok(Value::Bool(true)),
        "false" | "False" | "FALSE" => Ok(Value::Bool(false)),
        _ if is_json_number(word) => read_number(word),
        _ if implicit::is_non_finite(word) => Err(non_finite(word)),
        _ if implicit::is_number(word) || is_yaml_1_2_number(word) => Err(refusal(
            format!("{} looks like a number, but JSON does not spell numbers so", quoted(word)),
            "write it like 10, -0.5 or 1e-5, or quote it to make it a string",
        )),
        _ if implicit::is_timestamp(word) => {
            Err(refusal(format!("the timestamp {} has no quotes", quoted(word)), "quote it to make it a string"))
        }
        _ => Ok(Value::String(word.to_owned())),
    }
}

/// Covers those that YAML 1.1 takes for strings, such as `0o17`, `09` and `-.5`.
fn is_yaml_1_2_number(word: &str) -> bool {
    if let Some(octal) = word.strip_prefix("0o") {
        return is_digits(octal) && !octal.contains(['8', '9']);
    }
    // Rust's floats have the same grammar, but for words such as `inf`.
    without_sign(word).starts_with(|c: char| c == '.' || c.is_ascii_digit()) && word.parse::<f64>().is_ok()
}

fn syntax_error(text: &str, error: &ScanError) -> Diagnostic {
    let at = offset(text, *error.marker());
    // The parser looks ahead through brackets, so its own limit can come before ours.
    if error.info().contains("recursion limit") {
        return refusal::too_deep().at(at..at);
    }
    let fix = if text[at..].starts_with("```") {
        Some("remove the Markdown fence around the YAML")
    } else {
        text[at..].chars().next().and_then(lookalike_help)
    };
    let fix = fix.unwrap_or("indent with spaces, close quotes and brackets, and quote strings that hold punctuation");
    refusal(format!("invalid YAML: {}", printable(error.info())), fix).at(at..at)
}

/// Goes by line and column, because a marker's index is not a byte offset in non-ASCII text.
fn offset(text: &str, marker: Marker) -> usize {
    let line: usize = text.split_inclusive(['\n', '\r']).take(marker.line().saturating_sub(1)).map(str::len).sum();
    line + text[line..].chars().take(marker.col()).map(char::len_utf8).sum::<usize>()
}
