//! Broken rules that canonical text and JSON or YAML input share. The caller adds the place.

use policy_compiler::text::quoted;
use policy_compiler::{Diagnostic, Kind};

use super::MAX_DEPTH;

pub(crate) fn refusal(cause: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Kind::Manifest, cause).with_help(fix)
}

pub(crate) fn empty() -> Diagnostic {
    refusal("the file holds no manifest", "write a mapping of keys to values; an empty one is {}")
}

pub(crate) fn root_is_not_a_mapping() -> Diagnostic {
    refusal("the root of a manifest must be a mapping", "put this value under a key")
}

pub(crate) fn duplicate_key(key: &str) -> Diagnostic {
    refusal(format!("duplicate key {}", quoted(key)), "remove or rename one of the two")
}

pub(crate) fn list_in_list() -> Diagnostic {
    refusal("a list may not stand directly in a list", "put the inner list under a key of a mapping")
}

pub(crate) fn too_many_mappings() -> Diagnostic {
    refusal("the manifest has more than 1,200,000 mappings with keys", "split it into several")
}

pub(crate) fn too_deep() -> Diagnostic {
    refusal(format!("mappings and lists nest more than {MAX_DEPTH} deep"), "flatten the manifest")
}

/// Whether no manifest may hold `c`, because YAML parsers disagree about it.
pub(crate) fn is_forbidden(c: char) -> bool {
    matches!(c, '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}')
        || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{10ffff}')
}

pub(crate) fn forbidden_character(c: char) -> Diagnostic {
    let (what, fix) = match c {
        '\t' => ("a tab", "use spaces"),
        '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ("a line break", "keep each string on one line"),
        '\u{feff}' => ("a byte order mark", "delete it"),
        _ if c.is_control() => ("a control character", "delete it"),
        _ => ("a noncharacter", "delete it"),
    };
    refusal(format!("{what} (U+{:04X}) is not allowed here", u32::from(c)), fix)
}
