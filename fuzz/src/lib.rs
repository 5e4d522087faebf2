//! What the fuzz targets share.

use policy_compiler::system::Provenance;
use policy_compiler::{
    Diagnostic, Inference, Inheritance, Model, Options, Overrides, Product, Source, SystemPreview, Translation,
    gate_migration, infer_mapping,
};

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

/// Migrates between two copies of one policy.
///
/// # Panics
/// Unless every state, or every rule of a system or a gate, is kept.
pub fn check_kept(old: &Model, new: &Model) {
    match new {
        Model::System(system) => {
            let preview = SystemPreview::new(old, system, &Translation::default(), &Options::default()).unwrap();
            // A lock file has its rules in an order of its own.
            let namesake = |name: &str| old.rules().iter().position(|rule| rule.name == name).unwrap();
            assert!(preview.origins.into_iter().eq(system.rules.iter().map(|it| Provenance::Kept(namesake(&it.name)))));
        }
        Model::Gate(gate) => {
            let Model::Gate(before) = old else { panic!("only one copy is a gate") };
            let rules = gate_migration(old, gate, &Overrides::default(), &Options::default()).unwrap();
            let namesakes = gate.rules.iter().map(|rule| Inheritance::Kept(before.find_rule(&rule.name).unwrap()));
            assert!(rules.into_iter().eq(namesakes));
        }
        Model::Single(chart) | Model::Product(Product { chart, .. }) => {
            assert!(
                infer_mapping(old.charts()[0], chart, &Translation::default())
                    .unwrap()
                    .into_iter()
                    .eq(chart.states().map(Inference::Proved))
            );
        }
    }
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
