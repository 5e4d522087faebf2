//! The likely fix for a token that the grammar does not allow.

use crate::diagnostic::text::{lookalike_help, nearest};
use crate::syntax::keywords::DECLARATIONS;
use crate::syntax::lexer::Token;

// What is expected is a token or, if it has a space in it, a description.
pub(super) const A_NAME: &str = "a name";
pub(super) const A_NUMBER: &str = "a number";
pub(super) const THE_END: &str = "the end of the policy";

/// The expected keyword that `found` is likely a misspelling of.
pub(super) fn meant_keyword(found: &Token<'_>, expected: &[&'static str]) -> Option<&'static str> {
    let keywords = expected.iter().copied().filter(|token| token.bytes().all(|byte| byte.is_ascii_lowercase()));
    // `stat` is as near to `start` as to `state`, but a last letter is dropped more often.
    let cut_short = |keyword: &&str| found.text.len() > 2 && keyword[..keyword.len() - 1] == *found.text;
    keywords.clone().find(cut_short).or_else(|| nearest(found.text, keywords)).filter(|_| found.is_word())
}

/// `follows_a_word` says that a word or a number touches `found` on its left.
pub(super) fn likely_fix(found: &Token<'_>, follows_a_word: bool, expected: &[&'static str]) -> String {
    let wants = |token: &str| expected.contains(&token);
    let text = found.text;
    if text == "at" && wants("never") {
        return "a budget is `at most N X`, as a rule of a `system`; there is no `at least`".to_owned();
    }
    if let Some(keyword) = meant_keyword(found, expected) {
        return format!("did you mean `{keyword}`?");
    }
    if let Some(help) = text.chars().next().and_then(lookalike_help) {
        return help.to_owned();
    }
    match text {
        "" | "}" | ";" | "assert" if wants(")") => "close the open parenthesis with `)`",
        "and" | "&" if wants("|") => "`|` means either and `;` means then; for both, write two rules or two assertions",
        "" | "rule" | "assert" if wants("}") => "close the open brace with `}`",
        "" | ")" | "}" | ";" | "|" if wants("eps") => "`;` and `|` stand between two steps; add a step, or remove one of them",
        "" => "the text stops here; finish it",
        "'" => "names are quoted with double quotes: \"low-risk\"",
        "/" if !follows_a_word => "a comment starts with `//`",
        "." | "/" if follows_a_word && wants(";") => "if this is a path, write `policy!(file = \"path\")`",
        ")" if wants(A_NAME) => "put a name between the parentheses",
        ")" if wants(";") => "this `)` closes nothing; remove it",
        "latency" | "duration" if wants(THE_END) => "this line comes first, before the policy itself",
        "per" if !wants(A_NAME) => "keys come first: `rule name per key { ... }`, or `assert per key ...`",
        "where" if wants("goto") => "a row's condition follows `if`: `on pay if cents > 100`",
        "where" if wants("|") => "`where` goes inside the parentheses: `test(pay where cents > 100)`",
        "system" if wants(THE_END) => "a `system` is the whole body; in an `events` line, each argument has a type: `pay(cents: int)`",
        _ if DECLARATIONS.contains(&text) && !wants(A_NAME) => "this line comes first, before the policy itself",
        "chart" | "rule" if wants(THE_END) => "to combine several parts, put each in its own `rule name { ... }`",
        "never" | "always" | "requires" if wants(THE_END) => "a property follows `assert`, or stands alone in a `rule`",
        ";" | "," if wants("from") => "the lines of a chart need no separator; remove it",
        "accept" if wants("from") => "`accept` belongs on a line of its own: `state name accept`",
        "act" if wants("goto") => "a step proposes one action; give the two one name, or an event each",
        "*" if wants(A_NAME) => "in a row, every state is `from any`, and every other event is `on else`",
        "by" if wants("and") => "`by` comes before `if`: `always reachable X by a, b if C`",
        "in" if wants("eps") => "a state belongs in a condition; to rule one out, write `assert always not in(state)`",
        "(" if wants(",") && follows_a_word => "this is a list of bare names, such as `stop, reset`",
        "(" if wants(A_NAME) && follows_a_word => "the names follow with no parentheses around them",
        "until" if wants("before") => "`until` needs an `after`: `never X after Y until Z`",
        "act" if wants("from") => "the action comes before `goto`: `from a on e act(x) goto b`",
        _ if wants(A_NAME) || (follows_a_word && !wants(";")) => {
            "a bare name has only ASCII letters, digits and `_`, and starts with no digit; put any other in double quotes"
        }
        _ if wants(";") && (found.is_word() || text == "(") => "join two steps with `;` (then) or `|` (or)",
        _ if wants("eps") => "a step is `test(event)` or `act(action)`",
        _ => "remove it, or write what is expected",
    }
    .to_owned()
}
