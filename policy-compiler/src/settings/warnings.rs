//! Collects warnings, obeying `allow` and `deny`.

use std::ops::Range;

use super::Options;
use crate::diagnostic::{Diagnostic, Kind, Lint, Severity};
use crate::search::sorted::Sort;

/// A generated policy can repeat one mistake thousands of times.
const MAX_PER_LINT: usize = 20;

pub(crate) struct Warnings<'a> {
    options: &'a Options,
    found: Vec<Diagnostic>,
    counts: [usize; Lint::ALL.len()],
}

impl<'a> Warnings<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        Self { options, found: Vec::new(), counts: [0; Lint::ALL.len()] }
    }

    /// Whether one more warning of this kind would be kept, and so is worth looking for.
    pub(crate) fn wants(&self, lint: Lint) -> bool {
        self.counts[lint as usize] < MAX_PER_LINT
            && (self.options.deny.contains(&lint) || !self.options.allow.contains(&lint))
    }

    pub(crate) fn has(&self, lint: Lint) -> bool {
        self.counts[lint as usize] > 0
    }

    /// Adds a warning. `describe` gives it its place, trace and fix.
    pub(crate) fn add(&mut self, lint: Lint, message: &str, describe: impl FnOnce(Diagnostic) -> Diagnostic) {
        if let Some(warning) = self.begin(lint, message) {
            self.keep(lint, describe(warning));
        }
    }

    fn begin(&self, lint: Lint, message: &str) -> Option<Diagnostic> {
        self.wants(lint).then(|| Diagnostic::new(Kind::Lint(lint), format!("{message} [{lint}]")))
    }

    /// Says that the search for a kind of warning ran out of work. If that kind is denied, the doubt is an error.
    pub(crate) fn skipped(&mut self, lint: Lint, place: Option<Range<usize>>) {
        if self.wants(lint) {
            let note = Diagnostic::new(
                Kind::WorkLimit,
                format!("the search for `{lint}` was cut short: it exceeds its work budget"),
            );
            let note =
                place.into_iter().fold(note, Diagnostic::at).with_help("split the policy to have all of it checked");
            self.keep(lint, note);
        }
    }

    fn keep(&mut self, lint: Lint, warning: Diagnostic) {
        let warning = if self.options.deny.contains(&lint) {
            warning.with_note(format!("this is an error because of `deny({lint})`"))
        } else {
            let severity = if lint == Lint::MisspelledEvent { Severity::Error } else { Severity::Warning };
            warning.with_severity(severity).with_note(format!("if this is meant, `allow({lint})` silences it"))
        };
        // A fragment that several rules use is still one mistake. The builders' places are all empty.
        let in_text = warning.places().iter().any(|place| !place.range.is_empty());
        let repeats = |found: &Diagnostic| {
            found.kind() == warning.kind() && *found.kind() != Kind::WorkLimit && found.places() == warning.places()
        };
        if !(in_text && self.found.iter().any(repeats)) {
            self.counts[lint as usize] += 1;
            self.found.push(warning);
        }
    }

    /// The warnings in the order of the text.
    pub(crate) fn finish(mut self) -> Vec<Diagnostic> {
        self.found.order_by(|warning| warning.places().first().map(|place| place.range.start));
        self.found
    }
}
