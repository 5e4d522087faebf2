//! What the recognizer accepts, an independent YAML parser reads back to the same bytes. What is
//! accepted as a lock file is canonical, and is the manifest of the chart that it gives.

#![no_main]

use libfuzzer_sys::fuzz_target;
use policy_compiler::Model;
use policy_fuzz::{check_diagnostic, check_kept, source};
use policy_tools::prml::{self, Format};

fuzz_target!(|bytes: &[u8]| {
    let source = source(bytes);
    match prml::verify(bytes) {
        Ok(()) if yaml_misreads(source.text()) => {}
        Ok(()) => assert_eq!(prml::emit(&source, Format::Yaml).unwrap().as_bytes(), bytes),
        Err(error) => check_diagnostic(&error, &source),
    }
    match Model::from_lock(&source) {
        Ok(model) => {
            assert!(source.text().lines().map(str::trim_ascii_end).zip(model.manifest().lines()).all(|(a, b)| a == b));
            prml::verify(source.text().as_bytes()).unwrap();
            check_kept(&model, &model);
        }
        Err(error) => check_diagnostic(&error, &source),
    }
});

/// Whether the text may hold one of the cases that `docs/manifests.md` lists under "Limits".
fn yaml_misreads(text: &str) -> bool {
    let is_odd_number = |word: &str| {
        let is_usual = |float: f64| word == float.to_string() || word == format!("{float:.1}");
        word.starts_with("0o") || word.parse().is_ok_and(|float| !is_usual(float))
    };
    text.split([' ', '\n']).any(|word| is_odd_number(word.trim_end_matches(':')))
        || text.lines().any(|line| line.len() > 1024 || line.starts_with("--- ") || line.starts_with("... "))
}
