//! Which unquoted words YAML 1.1 reads as something other than a string.
//!
//! The odd corners (`-.5` and `1.0e5` are strings, `0_` is a number) are part of the format:
//! tidying one would change hashes.

/// Whether `text` needs quotes to stay a string.
pub(super) fn has_type(text: &str) -> bool {
    match text.as_bytes().first() {
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => is_number(text) || is_timestamp(text),
        Some(b'y' | b'Y') => matches!(text, "yes" | "Yes" | "YES"),
        Some(b'n' | b'N') => matches!(text, "no" | "No" | "NO" | "null" | "Null" | "NULL"),
        Some(b't' | b'T') => matches!(text, "true" | "True" | "TRUE"),
        Some(b'f' | b'F') => matches!(text, "false" | "False" | "FALSE"),
        Some(b'o' | b'O') => matches!(text, "on" | "On" | "ON" | "off" | "Off" | "OFF"),
        _ => matches!(text, "~" | "<<" | "="),
    }
}

/// Whether YAML 1.1 reads `text` as an integer or a float.
#[must_use]
pub fn is_number(text: &str) -> bool {
    let unsigned = without_sign(text);
    match unsigned.split_once('.') {
        None => is_integer(unsigned),
        Some(("", fraction)) => {
            is_non_finite(text) || (text == unsigned && starts_with_digit(fraction) && is_fraction(fraction))
        }
        Some((whole, fraction)) if whole.contains(':') => is_base_60(whole) && is_grouped(fraction, 10),
        Some((whole, fraction)) => is_decimal(whole) && is_fraction(fraction),
    }
}

/// Whether `text` is an infinity or a NaN.
#[must_use]
pub fn is_non_finite(text: &str) -> bool {
    matches!(without_sign(text), ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN")
}

fn is_integer(unsigned: &str) -> bool {
    match unsigned.as_bytes() {
        [b'0', b'b', _, ..] => is_grouped(&unsigned[2..], 2),
        [b'0', b'x', _, ..] => is_grouped(&unsigned[2..], 16),
        [b'0', ..] => is_grouped(unsigned, 8),
        _ => is_decimal(unsigned) || is_base_60(unsigned),
    }
}

/// What follows the point: digits, then perhaps an exponent, which must have a sign.
fn is_fraction(text: &str) -> bool {
    let (fraction, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "+0"));
    is_grouped(fraction, 10) && exponent.strip_prefix(['+', '-']).is_some_and(is_digits)
}

/// Such as `1:30` or `190:20:30`.
fn is_base_60(text: &str) -> bool {
    let is_place = |place: &str| matches!(place.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    text.split_once(':').is_some_and(|(first, rest)| is_decimal(first) && rest.split(':').all(is_place))
}

fn is_decimal(text: &str) -> bool {
    starts_with_digit(text) && is_grouped(text, 10)
}

/// Nothing but digits and underscores.
fn is_grouped(text: &str, radix: u32) -> bool {
    text.chars().all(|c| c == '_' || c.is_digit(radix))
}

fn starts_with_digit(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', ..])
}

/// One digit or more, and nothing else.
#[must_use]
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `text` without a leading `+` or `-`.
#[must_use]
pub fn without_sign(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// A date with two-digit month and day, or a looser date with a time and perhaps a zone.
#[must_use]
pub fn is_timestamp(text: &str) -> bool {
    match after_date(text) {
        Some("") => text.len() == "2000-01-01".len(),
        Some(rest) => after_time(rest).is_some_and(|zone| zone.is_empty() || is_zone(zone)),
        None => false,
    }
}

fn after_date(text: &str) -> Option<&str> {
    let month = after_digits(text, 4, 4)?.strip_prefix('-')?;
    let day = after_digits(month, 1, 2)?.strip_prefix('-')?;
    after_digits(day, 1, 2)
}

fn after_time(text: &str) -> Option<&str> {
    let hour = text.strip_prefix(['T', 't']).or_else(|| Some(text.strip_prefix(' ')?.trim_start_matches(' ')))?;
    let minute = after_digits(hour, 1, 2)?.strip_prefix(':')?;
    let second = after_digits(minute, 2, 2)?.strip_prefix(':')?;
    let rest = after_digits(second, 2, 2)?;
    rest.strip_prefix('.').map_or(Some(rest), |fraction| after_digits(fraction, 0, usize::MAX))
}

fn is_zone(text: &str) -> bool {
    let zone = text.trim_start_matches(' ');
    match zone.strip_prefix(['+', '-']).and_then(|hours| after_digits(hours, 1, 2)) {
        Some(minutes) => matches!(minutes.as_bytes(), [] | [b':', b'0'..=b'9', b'0'..=b'9']),
        None => zone == "Z",
    }
}

/// What follows the leading digits, if there are from `fewest` to `most` of them.
fn after_digits(text: &str, fewest: usize, most: usize) -> Option<&str> {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    (fewest..=most).contains(&count).then(|| &text[count..])
}
