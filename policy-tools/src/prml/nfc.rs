//! The rule that text is in Unicode Normalization Form C.
//!
//! Other text is refused and never normalized: a hash must cover what its author wrote.

use policy_compiler::Diagnostic;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::refusal::refusal;

pub(super) fn check_string(text: &str) -> Result<(), Diagnostic> {
    first_change(text).map_or(Ok(()), |(_, c)| Err(not_nfc(c)))
}

/// Nothing that stands around a string composes with it, so one check covers all the strings.
pub(super) fn check_canonical_text(text: &str) -> Result<(), Diagnostic> {
    first_change(text).map_or(Ok(()), |(at, c)| Err(not_nfc(c).at(at..at + c.len_utf8())))
}

/// The first character that normalizing would change, and its offset.
fn first_change(text: &str) -> Option<(usize, char)> {
    if is_nfc(text) {
        return None;
    }
    let mut normal = text.nfc();
    text.char_indices().find(|&(_, c)| normal.next() != Some(c))
}

fn not_nfc(from: char) -> Diagnostic {
    refusal(
        format!("the text is not in Unicode NFC, from U+{:04X} on", u32::from(from)),
        "normalize it to NFC, which writes a letter and its accent as one character where it can",
    )
}
