//! Tells a glob or a regular expression from a name that merely has signs in it.

use crate::diagnostic::text::is_bare;
use crate::settings::{Budget, Budgeted};

/// `delete_*`, `read|write` and `disk[0-9]` are patterns. `*IDN?`, `ready?` and a keypad's `*` are not.
pub(super) fn looks_like_one(name: &str, all: &[&str], budget: &mut Budget) -> Budgeted<bool> {
    budget.spend(Budget::LOOKUP + 4 * name.len())?;
    if is_bare(name) {
        return Ok(false);
    }
    let is_plain = |c: char| c.is_alphanumeric() || c == '_';
    let chars: Vec<char> = name.chars().collect();
    let is_plain_to_see = (0..chars.len()).any(|at| match chars[at..] {
        [before, '*', ..] if before.is_alphabetic() => true,
        ['_' | '.' | '-' | '/' | ':', '*', ..]
        | ['*', '_' | '.' | '-' | '/', ..]
        | ['.', '+', ..]
        | ['[', _, '-', _, ']', ..] => true,
        [before, '|', after, ..] | [before, ' ', '|', ' ', after, ..] => is_plain(before) && is_plain(after),
        _ => false,
    });
    let is_wild = |c: char| matches!(c, '*' | '?' | '%');
    let (Some(first), Some(last), false) = (name.find(is_wild), name.rfind(is_wild), is_plain_to_see) else {
        return Ok(is_plain_to_see);
    };
    budget.spend(all.iter().map(|other| Budget::LOOKUP + other.len()).sum())?;
    let mut others = all.iter().filter(|&&other| other != name);
    let head = &name[..first];
    let tail = &name[last + 1..];
    Ok(if head.is_empty() && tail.is_empty() {
        // Among other signs or digits, it is a key.
        name == "*" && others.all(|other| other.contains(char::is_alphabetic))
    } else {
        // A doubtful sign counts if it would stand for a part of another name.
        let middle = |other: &str| Some(other.strip_prefix(head)?.strip_suffix(tail)?.to_owned());
        let fits = |middle: String| {
            let length = middle.chars().count();
            length > 0 && middle.chars().all(is_plain) && (name.contains(['*', '%']) || length == last + 1 - first)
        };
        others.any(|other| middle(other).is_some_and(fits))
    })
}
