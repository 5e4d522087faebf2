//! Broken rules that canonical text and JSON or YAML input share. The caller adds the place.

use super::MAX_DEPTH;
use crate::text::quoted;
use crate::{Diagnostic, Kind};

pub(crate) fn refusal(cause: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Kind::Manifest, cause).with_help(fix)
}

pub(crate) fn empty() -> Diagnostic {
    refusal("the file holds no manifest", "write a mapping of keys to values; an empty one is {}")
}

pub(crate) fn root_is_not_a_mapping() -> Diagnostic {
    refusal("the root of a manifest must be a mapping", "put this value under a key")
}

pub(crate) fn duplicate_key(key: &str) -> Diagnostic {
    refusal(format!("duplicate key {}", quoted(key)), "remove or rename one of the two")
}

pub(crate) fn list_in_list() -> Diagnostic {
    refusal("a list may not stand directly in a list", "put the inner list under a key of a mapping")
}

pub(crate) fn too_deep() -> Diagnostic {
    refusal(format!("mappings and lists nest more than {MAX_DEPTH} deep"), "flatten the manifest")
}
