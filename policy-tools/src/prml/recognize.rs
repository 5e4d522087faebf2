//! Accepts canonical text and nothing else.
//!
//! One pass over the lines builds the tree and names the rule that a line breaks. Emitting the
//! tree again and comparing then proves that no second spelling got through.

use policy_compiler::Diagnostic;
use policy_compiler::text::{printable, quoted};

use super::emit::emit;
use super::line::{Line, Token};
use super::number::{THRESHOLD, settle_threshold};
use super::refusal::{self, forbidden_character, is_forbidden, refusal};
use super::{MAX_DEPTH, MAX_MAPPINGS, Map, Value};

/// The mapping that `text` spells, if it keeps every rule. NFC is not checked.
pub(crate) fn recognize(text: &str) -> Result<Value, Diagnostic> {
    check_characters(text)?;
    if text == "{}\n" {
        return Ok(Value::Map(Map::new()));
    }
    let mut parser = Parser { text, next: 0, line: None, threshold: None, mappings: 0 };
    let mut root = parser.root()?;
    settle_threshold(&mut root).map_err(|broken| broken.at(parser.threshold.map_or(0..0, Token::range)))?;
    check_same(text, &emit(&root))?;
    Ok(Value::Map(root))
}

/// Runs first, so that no diagnostic lies past a CR or a byte order mark, which `Source` drops.
fn check_characters(text: &str) -> Result<(), Diagnostic> {
    let (at, broken) = match text.char_indices().find(|&(_, c)| c != '\n' && is_forbidden(c)) {
        Some((0, '\u{feff}')) => {
            (0, refusal("the file starts with a byte order mark (BOM)", "save it as UTF-8 without one"))
        }
        Some((at, '\r')) => {
            let ending = if text[at..].starts_with("\r\n") { "CRLF" } else { "CR" };
            (at, refusal(format!("the line ends in {ending}, not LF"), "save the file with LF line ends"))
        }
        Some((at, c)) => (at, forbidden_character(c)),
        None if text.trim_ascii().is_empty() => (0, refusal::empty()),
        None if !text.ends_with('\n') => (text.len(), refusal("the last line does not end in LF", "add a line feed")),
        None => return Ok(()),
    };
    Err(broken.at(at..at))
}

fn check_same(text: &str, canonical: &str) -> Result<(), Diagnostic> {
    if text == canonical {
        return Ok(());
    }
    let same = text.bytes().zip(canonical.bytes()).take_while(|(a, b)| a == b).count();
    let start = text.as_bytes()[..same].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let [found, wanted] = [text, canonical].map(|text| text[start..].lines().next().unwrap_or(""));
    let fix = format!("write {}", printable(wanted));
    let broken = if found.starts_with(THRESHOLD) {
        refusal("'threshold' is the wrong kind of number for this version", fix)
            .with_note("it is a float under prml/0.1; under prml/0.2, a whole number below 2^53 is an integer")
    } else {
        refusal("the line is not canonical", fix)
    };
    Err(broken.at(start..start + found.len()))
}

struct Parser<'a> {
    text: &'a str,
    /// Where the line after `line` starts.
    next: usize,
    /// The line to be read, or `None` at the end.
    line: Option<Line<'a>>,
    /// The value of the root's `threshold`, which cannot be judged before `version` is known.
    threshold: Option<Token<'a>>,
    mappings: usize,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<(), Diagnostic> {
        let start = self.next;
        self.line = None;
        if let Some((text, _)) = self.text[start..].split_once('\n') {
            self.next += text.len() + 1;
            self.line = Some(Line::read(Token { text, start })?);
        }
        Ok(())
    }

    fn root(&mut self) -> Result<Map, Diagnostic> {
        self.advance()?;
        match self.line {
            Some(line) if line.has_dash => Err(refusal::root_is_not_a_mapping().at(line.content.range())),
            _ => self.mapping(0, 1),
        }
    }

    /// Reads entries until a line is indented less. `depth` counts this mapping and all around it.
    fn mapping(&mut self, indent: usize, depth: usize) -> Result<Map, Diagnostic> {
        let mut map = Map::new();
        while let Some(line) = self.line.filter(|line| line.indent >= indent) {
            let (key_token, value_token) = entry_at(line, indent)?;
            let key = key_token.key()?;
            self.mappings += usize::from(map.is_empty());
            if self.mappings > MAX_MAPPINGS {
                return Err(refusal::too_many_mappings().at(key_token.range()));
            }
            check_order(&map, &key).map_err(|broken| broken.at(key_token.range()))?;
            if depth == 1 && key == THRESHOLD {
                self.threshold = value_token;
            }
            let value = match value_token {
                Some(token) => self.leaf(token, depth + 1)?,
                None => self.block(key_token, indent, depth + 1)?,
            };
            map.insert(key, value);
        }
        Ok(map)
    }

    fn leaf(&mut self, token: Token<'a>, depth: usize) -> Result<Value, Diagnostic> {
        let value = token.value()?;
        if matches!(value, Value::Map(_) | Value::List(_)) {
            check_depth(depth, token)?;
        }
        self.advance()?;
        Ok(value)
    }

    /// The mapping or list on the lines below `key`.
    fn block(&mut self, key: Token<'a>, indent: usize, depth: usize) -> Result<Value, Diagnostic> {
        check_depth(depth, key)?;
        self.advance()?;
        match self.line {
            Some(line) if line.has_dash && line.indent == indent => self.list(indent, depth).map(Value::List),
            Some(line) if line.has_dash && line.indent > indent => {
                Err(refusal("a list's dash must stand at its key's indent", indent_by(indent)).at(line.content.range()))
            }
            Some(line) if line.indent > indent + 2 => Err(wrong_indent(line, indent + 2)),
            Some(line) if line.indent == indent + 1 => Err(wrong_indent(line, indent + 2)),
            Some(line) if line.indent > indent => self.mapping(indent + 2, depth).map(Value::Map),
            _ => Err(refusal("the key has no value", "write null, '', [] or {} after the colon").at(key.range())),
        }
    }

    fn list(&mut self, indent: usize, depth: usize) -> Result<Vec<Value>, Diagnostic> {
        let mut items = Vec::new();
        while let Some(line) = self.line.filter(|line| line.has_dash && line.indent == indent) {
            items.push(if line.entry().is_some() {
                check_depth(depth + 1, line.content)?;
                // With the dash taken as indent, this is an ordinary first line of a mapping.
                self.line = Some(Line { indent: indent + 2, has_dash: false, ..line });
                Value::Map(self.mapping(indent + 2, depth + 1)?)
            } else {
                self.leaf(line.content, depth + 1)?
            });
        }
        Ok(items)
    }
}

/// The key and value of a line that must belong to the mapping at `indent`.
fn entry_at(line: Line<'_>, indent: usize) -> Result<(Token<'_>, Option<Token<'_>>), Diagnostic> {
    let broken = match line.entry() {
        _ if line.has_dash => {
            refusal("this item belongs to no list", "put its dash at the indent of a key that ends its line")
        }
        None => refusal("expected 'key: value'", "write a key, a colon, a space and the whole value on one line"),
        Some(_) if line.indent != indent => return Err(wrong_indent(line, indent)),
        Some(entry) => return Ok(entry),
    };
    Err(broken.at(line.content.range()))
}

fn check_order(earlier: &Map, key: &str) -> Result<(), Diagnostic> {
    match earlier.last_key_value() {
        Some((last, _)) if key <= last.as_str() => Err(if earlier.contains_key(key) {
            refusal::duplicate_key(key)
        } else {
            let fix = format!("move {} before {}", quoted(key), quoted(last));
            refusal("keys must be sorted by their UTF-8 bytes", fix)
        }),
        _ => Ok(()),
    }
}

fn check_depth(depth: usize, token: Token<'_>) -> Result<(), Diagnostic> {
    if depth > MAX_DEPTH { Err(refusal::too_deep().at(token.range())) } else { Ok(()) }
}

fn wrong_indent(line: Line<'_>, expected: usize) -> Diagnostic {
    refusal("the indent must grow by two spaces, and only below a key that ends its line", indent_by(expected))
        .at(line.content.range())
}

fn indent_by(spaces: usize) -> String {
    format!("indent the line by {spaces} spaces")
}
