//! What the fuzz targets share.

use policy_compiler::{Diagnostic, Source};

/// The bytes as a file.
///
/// # Panics
/// Never, as reading a slice cannot fail.
#[must_use]
pub fn source(bytes: &[u8]) -> Source {
    Source::read("input", bytes).unwrap()
}

/// The same text as Windows saves it, unless that would be another text.
#[must_use]
pub fn saved_on_windows(bytes: &[u8]) -> Option<Source> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains(['\r', '\u{feff}', '\0']))?;
    Some(source(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()))
}

/// Checks a diagnostic as its reader would.
///
/// # Panics
/// Unless it points into the text, says what would be right, and holds nothing that could drive a terminal.
pub fn check_diagnostic(diagnostic: &Diagnostic, source: &Source) {
    let report = diagnostic.render(source);
    assert!(diagnostic.places().iter().all(|place| source.text().get(place.range.clone()).is_some()), "{report}");
    assert!(diagnostic.help().is_some() || diagnostic.message().contains("expected"), "{report}");
    assert!(!diagnostic.message().contains('\n'), "{report}");
    assert!(!report.contains(|c: char| c.is_control() && c != '\n'), "{report:?}");
}
