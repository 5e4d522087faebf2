//! What the program has to supply, and where the meaning can differ. It names the guards, actions and durations.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use policy_compiler::Diagnostic;
use policy_compiler::text::printable;

use super::rust_names::OWN_METHODS;
use crate::terminal::{counted, listed};

/// The longest name that is made up, and the most of its source that the warning shows.
const NAME_CHARS: usize = 40;
const SOURCE_CHARS: usize = 70;

const OPERATORS: [(&str, &str); 15] = [
    ("!==", "ne"),
    ("===", "eq"),
    ("==", "eq"),
    ("!=", "ne"),
    ("~=", "ne"),
    ("<=", "le"),
    (">=", "ge"),
    ("<", "lt"),
    (">", "gt"),
    ("&&", "and"),
    ("||", "or"),
    ("!", "not"),
    ("+", "plus"),
    (" - ", "minus"),
    ("%", "mod"),
];

/// What stands for code of the file, and is left for the program to supply.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Placeholder {
    Guard,
    Action,
    Duration,
}

#[derive(Default)]
pub(super) struct Report {
    /// Each with its line.
    supplies: Vec<(usize, String)>,
    /// Each with its places.
    differences: Vec<(&'static str, Vec<String>)>,
    /// By source.
    names: HashMap<(Placeholder, String), String>,
    /// Each as [`normalized`] gives it. Guards, actions and durations are all methods of one trait.
    taken: HashSet<String>,
    /// The option of the macro that keeps the file's own names apart, if they need one.
    pub rename: Option<String>,
    /// What the compiler says of names that look like slips.
    pub alike: Vec<String>,
    /// For each name that was wanted, its last number.
    numbers: HashMap<String, usize>,
}

/// A name without case and separators. A made-up name must differ in more, for Rust's name for it loses those.
pub(super) fn normalized(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// `count >= 3` is `count_ge_3`.
fn slug(hint: &str) -> String {
    let hint = OPERATORS.iter().fold(hint.to_owned(), |hint, (sign, word)| hint.replace(sign, &format!(" {word} ")));
    let mut name = String::new();
    for word in hint.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        if !name.is_empty() && name.len() + word.len() >= NAME_CHARS {
            break;
        }
        name.extend([if name.is_empty() { "" } else { "_" }, &word[..word.len().min(NAME_CHARS)]]);
    }
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("is_{name}") }
}

impl Report {
    /// Keeps made-up names clear of an action that the file names itself.
    pub(super) fn reserve(&mut self, label: &str) {
        self.taken.insert(normalized(label));
    }

    /// The name of something that the program supplies. The same source has the same name.
    pub(super) fn name(&mut self, placeholder: Placeholder, hint: &str, source: &str, line: usize) -> String {
        let key = (placeholder, source.lines().map(str::trim).collect::<Vec<&str>>().join("\n"));
        if let Some(name) = self.names.get(&key) {
            return name.clone();
        }
        let wanted = slug(hint);
        let mut name = wanted.clone();
        while OWN_METHODS.iter().any(|own| normalized(own) == normalized(&name))
            || !self.taken.insert(normalized(&name))
        {
            let number = self.numbers.entry(normalized(&wanted)).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        let what = match placeholder {
            Placeholder::Guard => format!("guard({name})"),
            Placeholder::Action => format!("act({name})"),
            Placeholder::Duration => format!("the duration {name}"),
        };
        self.supply(line, &what, source);
        self.names.insert(key, name.clone());
        name
    }

    pub(super) fn supply(&mut self, line: usize, what: &str, source: &str) {
        let source = source.split_whitespace().collect::<Vec<&str>>().join(" ");
        let shown: String = source.chars().take(SOURCE_CHARS).collect();
        let dots = if shown.len() < source.len() { "..." } else { "" };
        self.supplies.push((line, printable(&format!("{what}: {shown}{dots}"))));
    }

    /// `subject` may be empty.
    pub(super) fn differs(&mut self, line: usize, difference: &'static str, subject: &str) {
        let place = if subject.is_empty() { format!("line {line}") } else { format!("{subject} in line {line}") };
        match self.differences.iter_mut().find(|(known, _)| *known == difference) {
            Some((_, places)) if places.last() == Some(&place) => {}
            Some((_, places)) => places.push(place),
            None => self.differences.push((difference, vec![place])),
        }
    }

    /// The one warning, unless there is nothing to say. `warnings` are the compiler's about the result.
    pub(super) fn into_warning(mut self, warnings: &[Diagnostic]) -> Option<String> {
        let mut lines = Vec::new();
        if !self.supplies.is_empty() {
            self.supplies.sort_by_key(|&(line, _)| line);
            lines.push("the program has to supply:".to_owned());
            lines.extend(self.supplies.iter().map(|(line, text)| format!("  line {line}: {text}")));
        }
        if !self.differences.is_empty() {
            lines.push("the meaning can differ:".to_owned());
            lines.extend(
                self.differences.into_iter().map(|(text, places)| format!("  {text} ({})", listed(places.into_iter()))),
            );
            lines.push("  an event that no row takes is refused, where SCXML drops it".to_owned());
        }
        if !self.alike.is_empty() {
            lines.push("these names are kept as they are:".to_owned());
            lines.extend(self.alike.iter().map(|message| format!("  {}", printable(message))));
        }
        if let Some(rename) = self.rename {
            lines.push(format!("names that are alike in Rust need this option of `policy!`:\n  {rename}"));
        }
        if !warnings.is_empty() {
            let codes: BTreeSet<&str> = warnings.iter().map(|warning| warning.kind().code()).collect();
            let count = counted(warnings.len() as u64, "warning");
            let codes = listed(codes.into_iter().map(str::to_owned));
            lines.push(format!("`policy check` has {count} about the result: {codes}"));
        }
        (!lines.is_empty()).then(|| format!("read this before you use the statechart\n{}", lines.join("\n")))
    }
}
