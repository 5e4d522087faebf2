//! Writes and verifies whole manifests.

use policy_compiler::{Diagnostic, Kind, Source};

use super::{json, nfc, recognize, refusal, yaml};

/// The language that [`emit`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// JSON, as in RFC 8259.
    Json,
    /// One YAML 1.2 document without anchors, aliases or tags, whose numbers are spelled as in JSON.
    Yaml,
}

/// The canonical text of a manifest.
///
/// # Errors
/// The first place where `source` is not in that format, or holds what no manifest may.
pub fn emit(source: &Source, format: Format) -> Result<String, Diagnostic> {
    let text = source.whole_text()?;
    if text.trim_ascii().is_empty() {
        return Err(refusal::empty());
    }
    let root = match format {
        Format::Json => json::read(text)?,
        Format::Yaml => yaml::read(text)?,
    };
    Ok(super::emit::emit(&root))
}

/// Checks that `bytes` are exactly the canonical text of some manifest.
///
/// This takes bytes because a [`Source`] hides two mistakes, CRLF and a byte order mark.
///
/// # Errors
/// A rule that is broken. Render it against [`Source::read`] of the same bytes.
pub fn verify(bytes: &[u8]) -> Result<(), Diagnostic> {
    // Only for its checks of size and encoding.
    Source::read("", bytes).map_err(|error| Diagnostic::new(Kind::Manifest, error.to_string()))?.whole_text()?;
    let text = String::from_utf8_lossy(bytes);
    recognize::recognize(&text)?;
    nfc::check_canonical_text(&text)
}
