//! Yes and no, as tables spell them.

/// A guard's answer in a cell, such as `true`, `0` or `Yes`.
#[must_use]
pub fn boolean(text: &[u8]) -> Option<bool> {
    let is_among = |words: [&[u8]; 5]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_among([b"true", b"1", b"t", b"yes", b"y"]) {
        Some(true)
    } else {
        is_among([b"false", b"0", b"f", b"no", b"n"]).then_some(false)
    }
}
