//! Collects warnings, obeying `allow` and `deny`.

use std::ops::Range;

use super::Options;
use crate::diagnostic::{Diagnostic, Kind, Lint, Severity};

/// A generated policy can repeat one mistake thousands of times.
pub(crate) const MAX_PER_LINT: usize = 20;

pub(crate) struct Warnings<'a> {
    options: &'a Options,
    found: Vec<Diagnostic>,
    /// For each lint and severity, so that warnings crowd out no error.
    counts: [[usize; 2]; Lint::ALL.len()],
}

impl<'a> Warnings<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        Self { options, found: Vec::new(), counts: [[0; 2]; Lint::ALL.len()] }
    }

    /// Whether one more warning of this kind would be kept, and so is worth looking for.
    pub(crate) fn wants(&self, lint: Lint) -> bool {
        self.has_room(lint, default_severity(lint))
    }

    fn has_room(&self, lint: Lint, severity: Severity) -> bool {
        self.counts[lint as usize][severity as usize] < MAX_PER_LINT
            && (self.options.deny.contains(&lint) || !self.options.allow.contains(&lint))
    }

    pub(crate) fn has(&self, lint: Lint) -> bool {
        self.counts[lint as usize] != [0; 2]
    }

    /// Adds a finding, which is an error if its kind is one by default. `describe` gives it its place, trace and fix.
    pub(crate) fn add(&mut self, lint: Lint, message: &str, describe: impl FnOnce(Diagnostic) -> Diagnostic) {
        self.add_as(default_severity(lint), lint, message, describe);
    }

    /// The same for a kind of which only some findings are errors.
    pub(crate) fn add_as(
        &mut self,
        severity: Severity,
        lint: Lint,
        message: &str,
        describe: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        if self.has_room(lint, severity) {
            let found = describe(Diagnostic::new(Kind::Lint(lint), format!("{message} [{lint}]")));
            self.keep(lint, found.with_severity(severity), "if this is meant");
        }
    }

    /// Says that the search for a kind ran out of work. The doubt is an error wherever a finding would be one.
    pub(crate) fn skipped(&mut self, lint: Lint, place: Option<Range<usize>>) {
        self.skipped_as(default_severity(lint), lint, place);
    }

    /// The same for a search whose findings could have had at most this severity.
    pub(crate) fn skipped_as(&mut self, severity: Severity, lint: Lint, place: Option<Range<usize>>) {
        if self.has_room(lint, severity) {
            let message = format!("the search for `{lint}` was cut short: it exceeds its work budget");
            let doubt = Diagnostic::new(Kind::WorkLimit, message).with_severity(severity);
            let doubt =
                place.into_iter().fold(doubt, Diagnostic::at).with_help("split the policy to have all of it checked");
            self.keep(lint, doubt, "to go without this check");
        }
    }

    /// `excuse` says when to allow it.
    fn keep(&mut self, lint: Lint, warning: Diagnostic, excuse: &str) {
        let severity = warning.severity();
        let warning = if self.options.deny.contains(&lint) {
            warning.with_severity(Severity::Error).with_note(format!("this is an error because of `deny({lint})`"))
        } else if severity == Severity::Error {
            let fix = warning.help().unwrap_or_default();
            // A fix of several lines ends in text to paste.
            let separator = if fix.contains('\n') { "\n" } else { "; " };
            let help = format!("{fix}{separator}or, {excuse}, write `allow({lint})`");
            warning.with_help(help)
        } else {
            warning.with_note(format!("{excuse}, `allow({lint})` silences it"))
        };
        // A fragment that several rules use is still one mistake. The builders' places are all empty.
        let in_text = warning.places().iter().any(|place| !place.range.is_empty());
        let repeats = |found: &Diagnostic| {
            (found.kind(), found.severity(), found.places()) == (warning.kind(), warning.severity(), warning.places())
                && *found.kind() != Kind::WorkLimit
        };
        if !(in_text && self.found.iter().any(repeats)) {
            self.counts[lint as usize][severity as usize] += 1;
            self.found.push(warning);
        }
    }

    /// The findings in the order of the text, and then the searches that were cut short.
    pub(crate) fn finish(mut self) -> Vec<Diagnostic> {
        self.found
            .sort_by_key(|it| (*it.kind() == Kind::WorkLimit, it.places().first().map(|place| place.range.start)));
        self.found
    }
}

fn default_severity(lint: Lint) -> Severity {
    if lint.is_error_by_default() { Severity::Error } else { Severity::Warning }
}
