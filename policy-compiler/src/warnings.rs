//! Collects warnings, obeying `allow` and `deny`.

use crate::{Diagnostic, Kind, Lint, Options, Severity};

/// A generated policy can repeat one mistake thousands of times.
const MAX_PER_LINT: usize = 20;

pub(crate) struct Warnings<'a> {
    options: &'a Options,
    found: Vec<Diagnostic>,
}

impl<'a> Warnings<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        Self { options, found: Vec::new() }
    }

    /// Adds a warning. `describe` gives it its place, trace and fix.
    pub(crate) fn add(&mut self, lint: Lint, message: &str, describe: impl FnOnce(Diagnostic) -> Diagnostic) {
        let kind = Kind::Lint(lint);
        let denied = self.options.deny.contains(&lint);
        if (self.options.allow.contains(&lint) && !denied)
            || self.found.iter().filter(|found| *found.kind() == kind).count() == MAX_PER_LINT
        {
            return;
        }
        let warning = describe(Diagnostic::new(kind, format!("{message} [{lint}]")));
        let warning = if denied {
            warning.with_note(format!("this is an error because of `deny({lint})`"))
        } else {
            let severity = if lint == Lint::MisspelledEvent { Severity::Error } else { Severity::Warning };
            warning.with_severity(severity).with_note(format!("if this is meant, `allow({lint})` silences it"))
        };
        // A fragment that several rules use is still one mistake.
        if !self.found.iter().any(|found| found.kind() == warning.kind() && found.places() == warning.places()) {
            self.found.push(warning);
        }
    }

    /// The warnings in the order of the text.
    pub(crate) fn finish(mut self) -> Vec<Diagnostic> {
        self.found.sort_by_key(|warning| warning.places().first().map(|place| place.range.start));
        self.found
    }
}
