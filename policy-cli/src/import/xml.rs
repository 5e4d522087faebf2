//! XML as a tree, with its comments and lines. A DTD is refused, so nothing outside the file is ever read.

use std::fmt::Display;

use policy_compiler::text::{printable, quoted};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;
use quick_xml::{NsReader, XmlVersion};

use super::problems::Problems;
use crate::input::xml_cause;

pub(super) const MAX_BYTES: usize = 4 << 20;
const MAX_DEPTH: usize = 128;
const MAX_ATTRIBUTES: usize = 256;

pub(super) struct File<'a> {
    /// The root, with the comments around it.
    pub nodes: Vec<Node<'a>>,
}

pub(super) enum Node<'a> {
    Element(Element<'a>),
    Comment(String),
    /// Text that is not blank begins in this line.
    Text(usize),
}

pub(super) struct Element<'a> {
    /// Without its prefix.
    pub name: String,
    /// `None` if it is that of the root. An undeclared prefix stands for itself.
    pub foreign_namespace: Option<String>,
    /// Those without a prefix.
    pub attributes: Vec<(String, String)>,
    pub nodes: Vec<Node<'a>>,
    pub line: usize,
    /// Where it begins in the file, which tells it from all others.
    pub offset: usize,
    pub source: &'a str,
}

impl<'a> Element<'a> {
    /// A blank attribute is as good as none, for editors write those.
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim()).filter(|it| !it.is_empty())
    }

    /// The items of an attribute that is a list.
    pub(super) fn list(&self, name: &str) -> std::str::SplitWhitespace<'_> {
        self.get(name).unwrap_or_default().split_whitespace()
    }

    /// The elements right inside it that are SCXML's.
    pub(super) fn children(&self) -> impl Iterator<Item = &Element<'a>> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(child) if child.foreign_namespace.is_none() => Some(child),
            _ => None,
        })
    }

    pub(super) fn named(&self, name: &'static str) -> impl Iterator<Item = &Element<'a>> {
        self.children().filter(move |child| child.name == name)
    }

    /// Such as `<state>`, for a message.
    pub(super) fn tag(&self) -> String {
        format!("<{}>", printable(&self.name.chars().take(80).collect::<String>()))
    }
}

/// The text, with every line end as LF.
pub(super) fn decode(bytes: Vec<u8>) -> Result<String, Problems> {
    if bytes.len() > MAX_BYTES {
        return Err(Problems::one(1, "the file is larger than 4 MiB", "split the chart into smaller ones"));
    }
    let not_utf8 = |before: &[u8]| Problems::one(1 + line_ends(before), "the file is not UTF-8", "save it as UTF-8");
    if let Some(at) = memchr::memchr(0, &bytes) {
        return Err(not_utf8(&bytes[..at]));
    }
    let text = String::from_utf8(bytes).map_err(|it| not_utf8(&it.as_bytes()[..it.utf8_error().valid_up_to()]))?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn line_ends(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

fn invalid(line: usize, cause: impl Display) -> Problems {
    let cause = printable(&cause.to_string().chars().take(200).collect::<String>());
    Problems::one(line, format!("invalid XML: {cause}"), "mend it, or save the chart again from its editor")
}

pub(super) fn parse(text: &str) -> Result<File<'_>, Problems> {
    let mut reader = NsReader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut top: Vec<Node<'_>> = Vec::new();
    let mut open: Vec<Element<'_>> = Vec::new();
    let mut line = 1;
    let mut start = 0;
    let mut root_namespace = None;
    loop {
        let (namespace, event) = reader.read_resolved_event().map_err(|error| invalid(line, xml_cause(&error)))?;
        let namespace = match namespace {
            ResolveResult::Bound(namespace) => namespace.into_inner().to_owned(),
            ResolveResult::Unknown(prefix) => prefix,
            ResolveResult::Unbound => String::new(),
        };
        let end = usize::try_from(reader.buffer_position()).unwrap_or(text.len());
        let piece = text.get(start..end).unwrap_or_default();
        let node = match event {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(Problems::one(
                    line,
                    "elements nest more than 128 deep",
                    "split the chart into smaller ones",
                ));
            }
            Event::Start(_) if open.is_empty() && root_namespace.is_some() => {
                return Err(invalid(line, "this is a second root element"));
            }
            Event::Start(tag) => {
                let is_foreign = *root_namespace.get_or_insert_with(|| namespace.clone()) != namespace;
                open.push(element(&tag, (is_foreign && !namespace.is_empty()).then_some(namespace), line, start)?);
                None
            }
            Event::End(_) => open.pop().map(|element| {
                Node::Element(Element { source: text.get(element.offset..end).unwrap_or_default(), ..element })
            }),
            // One editor keeps its drawing in a comment, as Base64.
            Event::Comment(comment) if comment.len() > 1000 && !comment.trim().contains(' ') => None,
            Event::Comment(comment) => Some(Node::Comment(comment.to_string())),
            Event::DocType(_) => {
                return Err(Problems::one(line, "the file has a DTD, which is not read", "remove `<!DOCTYPE ...>`"));
            }
            Event::GeneralRef(name) if !name.is_char_ref() && resolve_predefined_entity(&name).is_none() => {
                return Err(invalid(line, format_args!("there is no entity {}", quoted(&name))));
            }
            Event::Text(_) | Event::CData(_) | Event::GeneralRef(_) if !piece.trim().is_empty() => {
                let line = line + line_ends(&piece.as_bytes()[..piece.len() - piece.trim_start().len()]);
                if open.is_empty() {
                    return Err(invalid(line, "there is text outside the root element"));
                }
                Some(Node::Text(line))
            }
            Event::Eof => break,
            _ => None,
        };
        open.last_mut().map_or(&mut top, |parent| &mut parent.nodes).extend(node);
        (line, start) = (line + line_ends(piece.as_bytes()), end);
    }
    match open.last() {
        Some(element) => Err(invalid(element.line, format_args!("{} is never closed", element.tag()))),
        None => Ok(File { nodes: top }),
    }
}

fn element<'a>(
    tag: &BytesStart<'_>,
    foreign_namespace: Option<String>,
    line: usize,
    offset: usize,
) -> Result<Element<'a>, Problems> {
    let mut attributes = Vec::new();
    for (count, attribute) in tag.attributes().enumerate() {
        if count == MAX_ATTRIBUTES {
            return Err(Problems::one(
                line,
                "the element has more than 256 attributes",
                "remove those that an editor added",
            ));
        }
        let attribute = attribute.map_err(|error| invalid(line, error))?;
        let value =
            attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| invalid(line, xml_cause(&error)))?;
        let key = attribute.key.into_inner();
        attributes.extend((key != "xmlns" && !key.contains(':')).then(|| (key.to_owned(), value.into_owned())));
    }
    let name = tag.local_name().into_inner().to_owned();
    Ok(Element { name, foreign_namespace, attributes, nodes: Vec::new(), line, offset, source: "" })
}
