//! Users' names inside messages: escaped, cut to length, and matched against near misses.

/// The most characters of one name that a message shows or a comparison reads.
pub(crate) const MAX_NAME_CHARS: usize = 80;
/// How much comparing one suggestion is worth: enough for 4,096 names of 35 characters.
const MAX_COMPARED_CELLS: usize = 5_100_000;

/// `text` with control and invisible characters escaped, so that it cannot drive a terminal or
/// hide in a document.
#[must_use]
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if is_invisible(c) {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// A name as prose shows it: in single quotes, printable, and cut when long.
#[must_use]
pub fn quoted(name: &str) -> String {
    format!("'{}'", printable(&cut(name)))
}

fn cut(name: &str) -> String {
    name.char_indices().nth(MAX_NAME_CHARS).map_or_else(|| name.to_owned(), |(end, _)| format!("{}...", &name[..end]))
}

/// A name as a policy spells it: bare if it can be, otherwise in double quotes with escapes.
/// A long one is cut.
#[must_use]
pub fn spelled(name: &str) -> String {
    let name = cut(name);
    if is_bare(&name) {
        return name;
    }
    let mut out = String::from('"');
    for c in name.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            _ if is_invisible(c) => out.extend(["\\u", &format!("{:04x}", u32::from(c))]),
            _ => out.push(c),
        }
    }
    out + "\""
}

/// Whether `name` is one word, of ASCII letters, digits and `_`, with no digit first.
#[must_use]
pub fn is_bare(name: &str) -> bool {
    name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The first `most` names with commas between them, and `...` if there are more.
pub fn first_names(mut names: impl Iterator<Item = String>, most: usize) -> String {
    first_of(&mut || names.next(), most)
}

fn first_of(next: &mut dyn FnMut() -> Option<String>, most: usize) -> String {
    let mut shown = Vec::new();
    while shown.len() <= most
        && let Some(name) = next()
    {
        shown.push(if shown.len() < most { name } else { "...".to_owned() });
    }
    shown.join(", ")
}

/// The candidate that `name` is most likely a misspelling of, if any is close.
///
/// Of many thousands of long candidates, only the first are looked at.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut candidates = candidates.into_iter();
    nearest_of(name, &mut || candidates.next())
}

fn nearest_of<'a>(name: &str, next: &mut dyn FnMut() -> Option<&'a str>) -> Option<&'a str> {
    let name = folded(name);
    let allowed = (name.len() / 3).max(1);
    let mut best: Option<(usize, &str)> = None;
    let mut cells: usize = 0;
    while let Some(candidate) = next() {
        let other = folded(candidate);
        if other.len().abs_diff(name.len()) > allowed {
            continue;
        }
        cells += name.len() * other.len();
        if cells > MAX_COMPARED_CELLS {
            break;
        }
        let distance = edit_distance(&name, &other);
        if distance <= allowed && distance < name.len() && best.is_none_or(|best| (distance, candidate) < best) {
            best = Some((distance, candidate));
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// A name without the differences that people overlook: letter case and separators.
pub(crate) fn folded(name: &str) -> Vec<char> {
    let mut letters = Vec::new();
    for c in name.chars().take(MAX_NAME_CHARS) {
        if !matches!(c, '_' | '-' | ' ') {
            letters.extend(c.to_lowercase());
        }
    }
    letters
}

/// Insertions, deletions, substitutions and swaps of neighbours that turn `a` into `b`.
fn edit_distance(a: &[char], b: &[char]) -> usize {
    let mut two_back: Vec<usize> = Vec::new();
    let mut previous: Vec<usize> = (0..=b.len()).collect();
    for i in 0..a.len() {
        let mut row = vec![i + 1; b.len() + 1];
        for j in 0..b.len() {
            row[j + 1] = (previous[j] + usize::from(a[i] != b[j])).min(previous[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                row[j + 1] = row[j + 1].min(two_back[j - 1] + 1);
            }
        }
        two_back = std::mem::replace(&mut previous, row);
    }
    previous[b.len()]
}

/// Why a character that looks harmless is not, for those that editors put in unasked.
#[must_use]
pub fn lookalike_help(c: char) -> Option<&'static str> {
    Some(match c {
        '\u{2018}'..='\u{201f}' | '\u{ab}' | '\u{bb}' => {
            "this is a curly quote, as word processors write them; use straight double quotes (\")"
        }
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "this is a no-break space; replace it with an ordinary space",
        '\u{feff}' => "this is a byte order mark in the middle of the text; delete it",
        '\0' => "this is a NUL byte, so the file probably has another encoding, such as UTF-16; save it as UTF-8",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "this is a typographic dash, not a hyphen (-)",
        _ if c.is_whitespace() && !c.is_ascii() => "this is an unusual space; replace it with an ordinary space",
        _ if is_invisible(c) && !c.is_ascii_whitespace() => "this is an invisible character; delete it",
        _ => return None,
    })
}

/// Terminal columns, near enough for carets and tables without Unicode tables in the macro's build.
pub(crate) fn width(text: &str) -> usize {
    text.chars()
        .map(|c| match u32::from(c) {
            0x300..=0x36f => 0,
            0x2e80..=0xd7a3 | 0xff01..=0xff60 | 0x1_f300..=0x1_faff | 0x2_0000..=0x3_fffd => 2,
            _ => 1,
        })
        .sum()
}
