//! The types of arguments and keys, and their values.

use core::fmt;

use crate::symbol::Escaped;

/// The value of one key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value<'a> {
    /// That of a `bool`.
    Bool(bool),
    /// That of an `int` or a range.
    Int(i64),
    /// One of a list of words.
    Word(&'static str),
    /// That of a `text`.
    Text(&'a str),
}

/// A text is in double quotes, with its quotes, backslashes and control characters escaped.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Word(word) => write!(f, "{}", Escaped(word)),
            Self::Text(text) => {
                f.write_str("\"")?;
                for c in text.chars() {
                    let backslash = if matches!(c, '"' | '\\') { "\\" } else { "" };
                    write!(f, "{backslash}{}", Escaped(c.encode_utf8(&mut [0; 4])))?;
                }
                f.write_str("\"")
            }
        }
    }
}

/// An argument of an event, or a key of a rule.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Argument {
    pub name: &'static str,
    pub kind: Kind,
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bool,
    /// From the least to the greatest.
    Int(i64, i64),
    Words(&'static [&'static str]),
    /// Of at most so many bytes.
    Text(u16),
}

/// A value without its type. A boolean is 0 or 1, and a word is its index.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Untyped<'a> {
    pub number: i64,
    pub text: &'a str,
}

impl<'a> Untyped<'a> {
    pub(super) const fn number(number: i64) -> Self {
        Self { number, text: "" }
    }

    pub(super) const fn text(text: &'a str) -> Self {
        Self { number: 0, text }
    }
}

impl Kind {
    /// The least and the greatest number that stands for a value. For a text, those of its length.
    #[inline]
    #[expect(clippy::cast_possible_wrap, reason = "it is the length of a list")]
    pub(super) const fn bounds(self) -> (i64, i64) {
        match self {
            Self::Bool => (0, 1),
            Self::Int(least, greatest) => (least, greatest),
            Self::Words(words) => (0, words.len().saturating_sub(1) as i64),
            Self::Text(most) => (0, most as i64),
        }
    }

    /// The value of this number, if it has one.
    pub(super) fn of_number(self, number: i64) -> Option<Untyped<'static>> {
        let (least, greatest) = self.bounds();
        let is_numeric = matches!(self, Self::Bool | Self::Int(..));
        (is_numeric && (least..=greatest).contains(&number)).then_some(Untyped::number(number))
    }

    /// The value of this text or word, if it has one.
    pub(super) fn of_text(self, text: &str) -> Option<Untyped<'_>> {
        match self {
            Self::Bool | Self::Int(..) => None,
            Self::Words(words) => Some(Untyped::number(words.iter().position(|word| *word == text)?.try_into().ok()?)),
            Self::Text(most) => (text.len() <= usize::from(most)).then_some(Untyped::text(text)),
        }
    }
}

/// What a value must be, to follow "must be".
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool => f.write_str("true or false"),
            Self::Int(i64::MIN, i64::MAX) => f.write_str("a whole number of 64 bits"),
            Self::Int(least, greatest) => write!(f, "a whole number from {least} to {greatest}"),
            Self::Words(words) => words
                .iter()
                .enumerate()
                .try_for_each(|(at, word)| write!(f, "{} {}", if at == 0 { "one of" } else { "," }, Value::Text(word))),
            Self::Text(most) => write!(f, "a text of at most {most} byte{}", if most == 1 { "" } else { "s" }),
        }
    }
}
