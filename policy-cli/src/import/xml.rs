//! roxmltree's tree as the importer reads it: with lines, and with the root's namespace as SCXML's.
//!
//! A DTD is refused, so nothing outside the file is ever read.

use std::fmt::Display;

use policy_compiler::text::printable;
use quick_xml::events::Event;
use roxmltree::Error;

use super::problems::Problems;

pub(super) const MAX_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 128;
const MAX_ATTRIBUTES: usize = 256;
const MAX_NAMESPACES: usize = 256;

const MEND: &str = "mend it, or save the chart again from its editor";

pub(super) struct File<'a> {
    tree: roxmltree::Document<'a>,
    /// That of the root.
    namespace: Option<String>,
    /// The line in which the tree's text begins, and the offset of each line end in that text.
    first_line: usize,
    line_ends: Vec<usize>,
}

pub(super) enum Node<'a> {
    Element(Element<'a>),
    Comment(&'a str),
    /// Text that is not blank begins in this line.
    Text(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    file: &'a File<'a>,
    node: roxmltree::Node<'a, 'a>,
    /// Without its prefix.
    pub name: &'a str,
}

impl<'a> File<'a> {
    pub(super) fn parse(whole: &'a str) -> Result<Self, Problems> {
        check_limits(whole)?;
        // A chart that was pasted may have blank lines before its declaration.
        let text = whole.trim_start();
        let first_line = line_at(whole, whole.len() - text.len());
        let tree = roxmltree::Document::parse(text).map_err(|error| refusal(&error, first_line))?;
        let namespace = tree.root_element().tag_name().namespace().map(str::to_owned);
        Ok(Self { tree, namespace, first_line, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() })
    }

    pub(super) fn root(&self) -> Element<'_> {
        let node = self.tree.root_element();
        Element { file: self, node, name: node.tag_name().name() }
    }

    /// The root, with the comments around it.
    pub(super) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.root().children().filter_map(|node| self.node(node))
    }

    fn node(&'a self, node: roxmltree::Node<'a, 'a>) -> Option<Node<'a>> {
        if node.is_element() {
            return Some(Node::Element(Element { file: self, node, name: node.tag_name().name() }));
        }
        let text = node.text()?;
        if node.is_comment() {
            // One editor keeps its drawing in a comment, as Base64.
            return (text.len() <= 1000 || text.trim().contains(' ')).then_some(Node::Comment(text));
        }
        let input = self.tree.input_text();
        (!text.trim().is_empty())
            .then(|| Node::Text(self.line(input.len() - input[node.range().start..].trim_start().len())))
    }

    fn line(&self, offset: usize) -> usize {
        self.first_line + self.line_ends.partition_point(|&end| end < offset)
    }
}

impl<'a> Element<'a> {
    /// Where it begins in the file, which tells it from all others.
    pub(super) fn offset(self) -> usize {
        self.node.range().start
    }

    pub(super) fn line(self) -> usize {
        self.file.line(self.offset())
    }

    pub(super) fn source(self) -> &'a str {
        &self.file.tree.input_text()[self.node.range()]
    }

    /// Its namespace, unless it has none or that of the root.
    pub(super) fn foreign_namespace(self) -> Option<&'a str> {
        let own = self.node.tag_name().namespace().filter(|own| !own.is_empty());
        own.filter(|_| own != self.file.namespace.as_deref())
    }

    /// The names and values of the attributes without a prefix.
    pub(super) fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.node.attributes().filter(|it| it.namespace().is_none()).map(|it| (it.name(), it.value()))
    }

    /// A blank attribute is as good as none, for editors write those.
    pub(super) fn get(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|&(key, _)| key == name).map(|(_, value)| value.trim()).filter(|it| !it.is_empty())
    }

    /// The items of an attribute that is a list.
    pub(super) fn list(self, name: &str) -> std::str::SplitWhitespace<'a> {
        self.get(name).unwrap_or_default().split_whitespace()
    }

    /// All that is right inside it.
    pub(super) fn nodes(self) -> impl Iterator<Item = Node<'a>> {
        self.node.children().filter_map(move |node| self.file.node(node))
    }

    /// The elements right inside it that are SCXML's.
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.nodes().filter_map(|node| match node {
            Node::Element(child) if child.foreign_namespace().is_none() => Some(child),
            _ => None,
        })
    }

    pub(super) fn named(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name == name)
    }

    /// Such as `<state>`, for a message.
    pub(super) fn tag(self) -> String {
        tag(self.name)
    }
}

fn tag(name: &str) -> String {
    format!("<{}>", printable(&name.chars().take(80).collect::<String>()))
}

/// The text, with every line end as LF.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, Problems> {
    if bytes.len() > MAX_BYTES {
        return Err(Problems::one(1, "the file is larger than 4 MiB", "split the chart into smaller ones"));
    }
    let not_utf8 =
        |before: &[u8]| Problems::one(line_at(before, before.len()), "the file is not UTF-8", "save it as UTF-8");
    if let Some(at) = bytes.iter().position(|&byte| byte == 0) {
        return Err(not_utf8(&bytes[..at]));
    }
    let text = String::from_utf8(bytes).map_err(|it| not_utf8(&it.as_bytes()[..it.utf8_error().valid_up_to()]))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn line_at(text: impl AsRef<[u8]>, offset: usize) -> usize {
    text.as_ref()[..offset].split(|&byte| byte == b'\n').count()
}

fn invalid(line: usize, cause: impl Display, help: &'static str) -> Problems {
    let cause = printable(&cause.to_string().chars().take(200).collect::<String>());
    Problems::one(line, format!("invalid XML: {cause}"), help)
}

/// `first_line` is the line of the file in which roxmltree began.
fn refusal(error: &Error, first_line: usize) -> Problems {
    let help = match error {
        Error::NoRootNode => return Problems::one(1, "the file holds no XML", "give a file of SCXML"),
        Error::UnknownNamespace(..) => {
            "declare it in <scxml> with `xmlns:PREFIX=\"..\"`, or remove what has that prefix"
        }
        Error::InvalidAttributeValue(_) | Error::InvalidChar(_, b'<', _) => "in an attribute, write `&lt;` for `<`",
        Error::MalformedEntityReference(_) => "write `&amp;` for `&`",
        _ => MEND,
    };
    let cause = match error {
        Error::UnknownToken(_) => "this stands outside the root element, or is no markup".to_owned(),
        Error::InvalidChar(_, b'<', _) => "a `<` cannot stand here".to_owned(),
        _ => error.to_string().replace(&format!(" at {}", error.pos()), ""),
    };
    invalid(first_line + error.pos().row as usize - 1, cause, help)
}

/// One pass over the tags, before any tree is built. roxmltree's work grows with the square of the attributes and
/// of the namespaces, and it gives no line for a DTD or an element that is left open.
fn check_limits(text: &str) -> Result<(), Problems> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    // For each open element: its offset, its tag, and how many namespaces are declared in it and around it.
    let mut open = Vec::new();
    loop {
        let offset = usize::try_from(reader.buffer_position()).unwrap_or(text.len());
        let refuse = |cause, help| Err(Problems::one(line_at(text, offset), cause, help));
        match reader.read_event() {
            Ok(Event::Start(_)) if open.len() == MAX_DEPTH => {
                return refuse("elements nest more than 128 deep", "split the chart into smaller ones");
            }
            Ok(Event::Start(start)) => {
                let mut attributes = start.attributes();
                attributes.with_checks(false);
                if attributes.clone().nth(MAX_ATTRIBUTES).is_some() {
                    return refuse("the element has more than 256 attributes", "remove those that an editor added");
                }
                let declared = attributes.flatten().filter(|it| it.key.as_namespace_binding().is_some()).count();
                let namespaces = declared + open.last().map_or(0, |&(_, _, around)| around);
                if namespaces > MAX_NAMESPACES {
                    return refuse("more than 256 namespaces are declared here", "remove those that are not used");
                }
                open.push((offset, start, namespaces));
            }
            Ok(Event::End(_)) => drop(open.pop()),
            Ok(Event::DocType(_)) => return refuse("the file has a DTD, which is not read", "remove `<!DOCTYPE ...>`"),
            Ok(Event::Eof) => break,
            Ok(_) => {}
            Err(error) => {
                // Its own message is only the kind of fault.
                let cause = std::error::Error::source(&error).unwrap_or(&error);
                return Err(invalid(line_at(text, offset), cause, MEND));
            }
        }
    }
    let Some((offset, start, _)) = open.pop() else { return Ok(()) };
    Err(invalid(line_at(text, offset), format_args!("{} is never closed", tag(start.local_name().into_inner())), MEND))
}
