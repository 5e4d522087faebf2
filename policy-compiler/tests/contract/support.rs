//! Builds small contracts and checks how they are refused.

use policy_compiler::contract::{Contracts, compile};
use policy_compiler::{Diagnostic, Source};

pub fn accepted(text: &str) -> Contracts {
    let source = Source::new(text);
    compile(&source).unwrap_or_else(|error| panic!("{}", error.render(&source)))
}

/// Asserts the code, the text under the carets, and a part of the report.
#[track_caller]
pub fn refused(text: &str, code: &str, marked: &str, says: &str) -> Diagnostic {
    let source = Source::new(text);
    let error = compile(&source).expect_err(text);
    let report = error.render(&source);
    assert_eq!(error.kind().code(), code, "{report}");
    assert!(error.message().starts_with(&format!("{code}: ")), "{report}");
    assert_eq!(error.places().first().map_or("", |place| &source.text()[place.range.clone()]), marked, "{report}");
    assert!(error.message().contains(says) || error.help().is_some_and(|help| help.contains(says)), "{report}");
    error
}

/// A contract that forbids `depart` on a condition, over the fields `n`, `x`, `b` and `s`.
pub fn forbid(condition: &str) -> String {
    format!(
        "CONTRACT Lift {{
           CONTEXT {{ ENTITIES {{ n: int x: float b: bool s: string }} CONSTANTS {{ top: int == 9 }} }}
           TRIGGER {{ depart }}
           PROHIBITION {{ FORBID depart WHEN {condition}\n}}
         }}"
    )
}

/// A contract that holds only a `CONTEXT`.
pub fn context(blocks: &str) -> String {
    format!("CONTRACT Lift {{ CONTEXT {{ {blocks}\n}} }}")
}
