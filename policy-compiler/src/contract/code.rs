//! The code of every mistake. `docs/contract-language.md` lists them for authors.

use std::ops::Range;

use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind};

#[derive(Clone, Copy)]
pub(super) struct Code(&'static str);

// The first six are those of ULang v1, the language that contracts are written in.
pub(super) const SOURCE_SIZE: Code = Code("limit[source-size]");
pub(super) const NOT_OPERATOR: Code = Code("unsupported[not-operator]");
pub(super) const ARITHMETIC: Code = Code("unsupported[arithmetic]");
pub(super) const CONDITION_FORM: Code = Code("unsupported[condition-form]");
pub(super) const UNKNOWN_NAME: Code = Code("unsupported[unknown-name]");
pub(super) const DUPLICATE_CONTRACT: Code = Code("semantic[duplicate-contract]");

pub(super) const NESTING: Code = Code("limit[nesting]");
pub(super) const UNEXPECTED: Code = Code("syntax[unexpected]");
pub(super) const SECTION_ORDER: Code = Code("syntax[section-order]");
pub(super) const STRING: Code = Code("syntax[string]");
pub(super) const NUMBER: Code = Code("syntax[number]");
pub(super) const SOURCE_TAG: Code = Code("syntax[source-tag]");
pub(super) const ARGUMENTS: Code = Code("unsupported[arguments]");
pub(super) const DUPLICATE_NAME: Code = Code("semantic[duplicate-name]");
pub(super) const AMBIGUOUS_NAME: Code = Code("semantic[ambiguous-name]");
pub(super) const FIELD_TYPE: Code = Code("semantic[field-type]");
pub(super) const CONSTANT_TYPE: Code = Code("semantic[constant-type]");
pub(super) const COMPARISON_TYPE: Code = Code("semantic[comparison-type]");
pub(super) const MISSING_TRIGGER: Code = Code("semantic[missing-trigger]");
pub(super) const UNKNOWN_ACTION: Code = Code("semantic[unknown-action]");
pub(super) const NO_CONTRACT: Code = Code("semantic[no-contract]");

impl Code {
    /// A mistake of the source as a whole.
    pub(super) fn error(self, cause: &str) -> Diagnostic {
        Diagnostic::new(Kind::Contract(self.0), format!("{}: {cause}", self.0))
    }

    pub(super) fn at(self, range: &Range<usize>, cause: &str) -> Diagnostic {
        self.error(cause).at(range.clone())
    }
}

pub(super) fn duplicate_name(name: &str, second: &Range<usize>, first: &Range<usize>) -> Diagnostic {
    DUPLICATE_NAME
        .at(second, &format!("{} is declared twice", quoted(name)))
        .labelled(first.clone(), "first declared here")
        .with_help("rename or remove one of them")
}
