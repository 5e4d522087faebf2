//! Strings: the characters they may hold, and when they are quoted.

use super::implicit;
use super::refusal::refusal;
use crate::Diagnostic;

/// A key or string value as canonical text spells it. `text` must hold no forbidden character.
pub(crate) fn render_string(text: &str) -> String {
    if is_plain(text) { text.to_owned() } else { format!("'{}'", text.replace('\'', "''")) }
}

/// Whether `text` is written without quotes.
pub(super) fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    match bytes {
        [] | [b' ', ..] | [.., b' ' | b':'] | [b'?' | b'-'] | [b'?' | b'-', b' ', ..] => false,
        [first, ..] if b"#,[]{}&*!|>'\"%@`".contains(first) => false,
        _ => !bytes.windows(2).any(|pair| matches!(pair, b": " | b" #")) && !implicit::has_type(text),
    }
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
