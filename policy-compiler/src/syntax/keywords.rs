//! The words that a name cannot be. Any other keyword counts only where the grammar expects it.

/// The words that begin a line before the body.
pub(super) const DECLARATIONS: &[&str] = TOP_LEVEL.split_at(8).0;

/// The declarations, and the words that begin an assertion or a body other than an expression.
pub(super) const TOP_LEVEL: &[&str] = &[
    "let",
    "ignore",
    "events",
    "actions",
    "guards",
    "host",
    "allow",
    "deny",
    "chart",
    "statechart",
    "rule",
    "system",
    "assert",
];

/// These begin a line before the body too, and may be names as well.
pub(super) const UNRESERVED_LINES: [&str; 4] = ["const", "duration", "latency", "param"];

/// The words that could begin a condition or follow one.
const IN_CONDITIONS: [&str; 12] =
    ["and", "assert", "else", "false", "goto", "handles", "not", "or", "reachable", "refuse", "true", "within"];

pub(super) fn can_name_variable(word: &str) -> bool {
    !IN_CONDITIONS.contains(&word)
}

pub(super) fn can_name_fragment(word: &str) -> bool {
    let is_keyword = matches!(word, "test" | "act" | "any" | "eps" | "except")
        || matches!(word, "start" | "state" | "accept" | "from" | "on")
        || matches!(word, "always" | "eventually" | "never" | "before" | "after" | "until" | "requires");
    can_name_variable(word) && !TOP_LEVEL.contains(&word) && !is_keyword
}
