//! Writes a tree as canonical text.

use policy_compiler::prml::render_string;

use super::number::render_float;
use super::{Map, Value};

/// The text of a tree whose reader has checked it and settled its `threshold`.
pub(crate) fn emit(root: &Map) -> String {
    if root.is_empty() {
        return "{}\n".to_owned();
    }
    let mut out = String::new();
    write_entries(&mut out, root, "", "");
    out
}

/// `first` replaces `indent` on the first line, where a list's dash may stand.
fn write_entries(out: &mut String, map: &Map, first: &str, indent: &str) {
    let mut prefix = first;
    for (key, value) in map {
        out.push_str(prefix);
        out.push_str(&render_string(key));
        out.push(':');
        prefix = indent;
        match value {
            Value::Map(map) if !map.is_empty() => {
                let inner = format!("{indent}  ");
                out.push('\n');
                write_entries(out, map, &inner, &inner);
            }
            Value::List(items) if !items.is_empty() => {
                out.push('\n');
                write_items(out, items, indent);
            }
            _ => write_leaf(out, " ", value),
        }
    }
}

fn write_items(out: &mut String, items: &[Value], indent: &str) {
    let dash = format!("{indent}- ");
    let inner = format!("{indent}  ");
    for item in items {
        match item {
            Value::Map(map) if !map.is_empty() => write_entries(out, map, &dash, &inner),
            _ => write_leaf(out, &dash, item),
        }
    }
}

/// Ends a line with a scalar, an empty mapping or an empty list.
fn write_leaf(out: &mut String, prefix: &str, value: &Value) {
    out.push_str(prefix);
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(true) => out.push_str("true"),
        Value::Bool(false) => out.push_str("false"),
        Value::Integer(digits) => out.push_str(digits),
        Value::Float(float) => out.push_str(&render_float(*float)),
        Value::String(text) => out.push_str(&render_string(text)),
        Value::List(_) => out.push_str("[]"),
        Value::Map(_) => out.push_str("{}"),
    }
    out.push('\n');
}
