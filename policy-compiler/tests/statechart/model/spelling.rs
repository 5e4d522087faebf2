//! Other spellings of the literals in a statechart's text.

use std::collections::BTreeSet;

use fastrand::Rng;

/// `text` with some numbers in hexadecimal, and constants for other numbers and for some durations.
pub fn respelled(text: &str, rng: &mut Rng) -> String {
    let mut lines = BTreeSet::new();
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let respell = |piece: &str| {
        let (word, rest) = piece.split_at(piece.find(|c| !is_word(c)).unwrap_or(piece.len()));
        match (word.parse::<u64>(), rng.u8(..3)) {
            (Ok(number), 0) => format!("{number:#x}{rest}"),
            (_, 1) if word.starts_with(|c: char| c.is_ascii_digit()) => {
                let name = format!("K{}", word.to_uppercase());
                lines.insert(format!("const {name} = {word}\n"));
                name + rest
            }
            _ => piece.to_owned(),
        }
    };
    let body: String = text.split_inclusive(|c| !is_word(c)).map(respell).collect();
    lines.into_iter().chain([body]).collect()
}
