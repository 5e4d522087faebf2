//! Weighs whether two names that are one edit apart are a slip, or two names.
//!
//! Distance cannot tell `wipe` and `wipr` from `ping` and `pong`. What can: whether both are words, whether one is
//! made from the other, and whether fingers make that edit. The shorter the word, the more of this it takes.

use std::cell::OnceCell;

use crate::diagnostic::text::{MAX_NAME_CHARS, folded};
use crate::lints::lookalikes::common_ends;
use crate::settings::Budget;

/// What weighing one pair of names costs.
pub(super) const PAIR_COST: usize = 40 * Budget::LOOKUP;

/// Common words of protocols and devices, and words that are one edit from those. Sorted.
const WORDS: &str = include_str!("words.txt");
/// Letters that make a new word of another: `nack`, `estop`, `async`, `rlock`.
const PREFIXES: &str = "aefilnprsuwx";
/// Syllables that do the same: `upload` and `unload`, `unlock` and `unblock`.
const SYLLABLES: [&str; 8] = ["dis", "mis", "non", "out", "pre", "re", "un", "up"];
const ENDINGS: [&str; 12] = ["s", "es", "d", "ed", "r", "er", "ers", "ees", "or", "n", "ing", "y"];
const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

/// Which name of a pair is the slip.
#[derive(Clone, Copy)]
pub(super) enum Suspect {
    First,
    Second,
    Either,
}

#[derive(Default)]
pub(super) struct Speller {
    /// Most policies have no pair to judge.
    words: OnceCell<Vec<&'static str>>,
}

impl Speller {
    /// For names that differ in one edit, or in letter case and separators alone.
    pub(super) fn suspect(&self, first: &str, second: &str) -> Option<Suspect> {
        if folded(first) == folded(second) {
            return differ_in_style(first, second).then_some(Suspect::Either);
        }
        let (a, b) = &differing_words(first, second)?;
        if self.is_prefixed(a) && self.is_prefixed(b) {
            return None;
        }
        match (self.is_word(a), self.is_word(b)) {
            (true, true) => None,
            (true, false) => self.is_slip(a, b, true).then_some(Suspect::Second),
            (false, true) => self.is_slip(b, a, true).then_some(Suspect::First),
            (false, false) => (self.is_slip(a, b, false) && self.is_slip(b, a, false)).then_some(Suspect::Either),
        }
    }

    /// Whether the names differ in two words of their own. Another ending makes none: `file` and `files`.
    pub(super) fn are_two_words(&self, first: &str, second: &str) -> bool {
        let Some((a, b)) = &differing_words(first, second) else { return false };
        let are_known = (self.is_word(a) && self.is_word(b)) || (self.is_prefixed(a) && self.is_prefixed(b));
        are_known && common_ends(a, b).1 > 0
    }

    fn is_prefixed(&self, word: &[char]) -> bool {
        let text: String = word.iter().collect();
        SYLLABLES.iter().any(|syllable| text.starts_with(syllable) && self.is_word(&word[syllable.len()..]))
    }

    fn is_listed(&self, word: &str) -> bool {
        self.words.get_or_init(|| WORDS.split_ascii_whitespace().collect()).binary_search(&word).is_ok()
    }

    /// A listed word, perhaps with an ending: `closed`, `closing`, `stopped`.
    fn is_word(&self, word: &[char]) -> bool {
        let word: String = word.iter().collect();
        let has_ending = |ending: &&str| {
            let Some(stem) = word.strip_suffix(ending) else { return false };
            match *ending {
                "s" => !stem.ends_with('s') && self.is_listed(stem),
                "es" => stem.ends_with(['s', 'x', 'h']) && self.is_listed(stem),
                "d" | "r" | "n" => stem.ends_with('e') && self.is_listed(stem),
                "y" => stem.len() < 6 && !stem.ends_with('e') && self.is_listed(stem),
                _ => {
                    let single = stem.strip_suffix(|last: char| stem[..stem.len() - last.len_utf8()].ends_with(last));
                    let is_stem = |stem: &str| !stem.ends_with('e') && self.is_listed(stem);
                    is_stem(stem) || self.is_listed(&format!("{stem}e")) || single.is_some_and(is_stem)
                }
            }
        };
        self.is_listed(&word) || ENDINGS.iter().any(has_ending)
    }

    /// Whether `typed` is likely a slip for `meant`, which `is_known` to be a word or not.
    fn is_slip(&self, meant: &[char], typed: &[char], is_known: bool) -> bool {
        let (at, tail) = common_ends(meant, typed);
        let lost = &meant[at..meant.len() - tail];
        let gained = &typed[at..typed.len() - tail];
        let (longer, shorter) = if meant.len() < typed.len() { (typed, meant) } else { (meant, typed) };
        if shorter.len() < 3 || !lost.iter().chain(gained).all(|c| c.is_alphabetic()) {
            return false;
        }
        // An unknown word may be an abbreviation, and those differ in one letter all the time.
        let is_long = |known: usize, unknown: usize| longer.len() >= if is_known { known } else { unknown };
        // A letter before or after a whole word is a tag: `rlock` and `wlock`, `movex` and `movey`.
        let is_tag = (at == 0 && self.is_word(&longer[1..])) || (tail == 0 && self.is_word(&longer[..at]));
        match (lost, gained) {
            ([a, b], [c, d]) if (a, b) == (d, c) => is_long(3, 5),
            ([_, _, ..], _) | (_, [_, _, ..]) => false,
            ([_], [_]) if is_tag && (at == 0 || !is_known) => false,
            ([a], [b]) if are_neighbours(*a, *b) => {
                if at == 0 || tail == 0 {
                    is_long(4, 7)
                } else {
                    is_long(3, 6)
                }
            }
            ([a], [b]) if is_vowel(*a) && is_vowel(*b) => is_long(4, 7),
            ([_], [_]) => is_known && longer.len() >= 5,
            _ if at > 0 && longer[at - 1] == longer[at] => is_long(4, 5),
            ([_], []) if is_known => true,
            ([], [extra]) if is_known => {
                let is_beside = |index: usize| longer.get(index).is_some_and(|&key| are_neighbours(key, *extra));
                match (at, tail) {
                    (0, _) => !PREFIXES.contains(*extra) && is_beside(1) && longer.len() >= 5,
                    (_, 0) => is_beside(at - 1) && longer.len() >= 5,
                    _ => is_beside(at - 1) || is_beside(at + 1) || longer.len() >= 6,
                }
            }
            _ if at == 0 => !PREFIXES.contains(longer[0]) && longer.len() >= 7,
            _ if tail == 0 => !"sdrny".contains(longer[at]) && longer.len() >= 8,
            _ => longer.len() >= 6,
        }
    }
}

/// The first words in which two names differ.
fn differing_words(first: &str, second: &str) -> Option<(Vec<char>, Vec<char>)> {
    let [mut one, mut other] = [first, second].map(words);
    if one.len() != other.len() {
        [one, other] = [first, second].map(|name| vec![folded(name)]);
    }
    one.into_iter().zip(other).find(|(a, b)| a != b)
}

/// `sendMail` and `send_mail` do. In `v1_2` and `v12`, or `TO-` and `TO`, the sign means something.
fn differ_in_style(first: &str, second: &str) -> bool {
    let [one, other] = [first, second].map(|name| {
        let numbers: Vec<&str> = name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
        (numbers, name.starts_with(['-', '_']), name.ends_with(['-', '_']))
    });
    // Of a very long name, only the beginning was compared.
    let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
    one == other && letters(first) == letters(second) && folded(first).len() > 2
}

/// The runs of letters, in lower case, and each other character alone. A capital after a small letter begins a word.
fn words(name: &str) -> Vec<Vec<char>> {
    let mut words = Vec::<Vec<char>>::new();
    let mut previous = ' ';
    for c in name.chars().take(MAX_NAME_CHARS) {
        let goes_on = c.is_alphabetic() && previous.is_alphabetic() && !(c.is_uppercase() && previous.is_lowercase());
        match words.last_mut() {
            Some(word) if goes_on => word.extend(c.to_lowercase()),
            _ if matches!(c, '_' | '-' | ' ') => {}
            _ => words.push(c.to_lowercase().collect()),
        }
        previous = c;
    }
    words
}

fn is_vowel(c: char) -> bool {
    "aeiouy".contains(c)
}

/// Each row of keys is half a key to the right of the one above it.
fn are_neighbours(a: char, b: char) -> bool {
    let place = |key: char| KEYBOARD.iter().enumerate().find_map(|(row, keys)| Some((row, 2 * keys.find(key)? + row)));
    place(a).zip(place(b)).is_some_and(|(a, b)| a.0.abs_diff(b.0) <= 1 && a.1.abs_diff(b.1) <= 2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_words_are_sorted_for_the_search() {
        assert!(super::WORDS.split_ascii_whitespace().is_sorted_by(|a, b| a < b));
    }
}
