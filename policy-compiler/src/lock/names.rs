//! Names in a manifest are printable ASCII, so that every name has a spelling and none depends on
//! a version of Unicode. A backslash and every other character are `\u{hex}`.

pub(super) fn escape(name: &str) -> String {
    let mut out = String::with_capacity(name.len());
    for c in name.chars() {
        if matches!(c, ' '..='~') && c != '\\' {
            out.push(c);
        } else {
            out.extend(c.escape_unicode());
        }
    }
    out
}

/// Takes more spellings than the writer has. The reader writes the chart again to rule them out.
pub(super) fn read_name(spelling: &str) -> Option<String> {
    match spelling.strip_prefix('\'') {
        Some(quoted) => unescape(&quoted.strip_suffix('\'')?.replace("''", "'")),
        None => unescape(spelling),
    }
}

fn unescape(text: &str) -> Option<String> {
    let mut pieces = text.split("\\u{");
    let mut name = pieces.next()?.to_owned();
    for piece in pieces {
        let (hex, rest) = piece.split_once('}')?;
        name.push(char::from_u32(u32::from_str_radix(hex, 16).ok()?)?);
        name.push_str(rest);
    }
    Some(name)
}
