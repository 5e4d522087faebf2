//! When strings are quoted.

use super::implicit;

/// A key or string value as canonical text spells it. `text` must hold no forbidden character.
#[must_use]
pub fn render_string(text: &str) -> String {
    if is_plain(text) { text.to_owned() } else { format!("'{}'", text.replace('\'', "''")) }
}

/// Whether `text` is written without quotes.
#[must_use]
pub fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    match bytes {
        [] | [b' ', ..] | [.., b' ' | b':'] | [b'?' | b'-'] | [b'?' | b'-', b' ', ..] => false,
        [first, ..] if b"#,[]{}&*!|>'\"%@`".contains(first) => false,
        _ => !bytes.windows(2).any(|pair| matches!(pair, b": " | b" #")) && !implicit::has_type(text),
    }
}
