//! Decodes a file to UTF-8, by its byte order mark or the declaration of its XML.

use std::io::{self, Read};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::events::Event;

/// A declaration comes first in its file, and is shorter than this.
const DECLARATION_BYTES: u64 = 256;

/// Drops a byte order mark, and turns the UTF-16 that one announces into UTF-8.
pub fn utf8_text(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// An XML document in UTF-8. A byte order mark outranks the declaration.
///
/// # Errors
/// If its first bytes cannot be read.
pub fn xml_text(mut bytes: impl Read) -> io::Result<impl Read> {
    let mut head = Vec::new();
    bytes.by_ref().take(DECLARATION_BYTES).read_to_end(&mut head)?;
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(declared(&head)).utf8_passthru(true).strip_bom(true);
    Ok(decoder.build(io::Cursor::new(head).chain(bytes)))
}

/// A declaration that reads as ASCII is not in UTF-16, whatever it says. Bad UTF-8 is left for the parser to report.
fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(head).read_event() else { return None };
    let encoding = Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?;
    (encoding.is_ascii_compatible() && encoding != encoding_rs::UTF_8).then_some(encoding)
}
