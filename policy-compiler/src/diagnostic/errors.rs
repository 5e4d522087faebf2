//! The errors of one text.

use super::Diagnostic;

/// The most errors that are shown for one text.
pub(crate) const MAX_ERRORS: usize = 20;

/// Collects errors. It holds one more than is shown, to know whether some were left out.
#[derive(Debug, Default)]
pub(crate) struct Errors(Vec<Diagnostic>);

/// At least one error, in the order of the text.
pub(crate) struct Mistakes {
    pub(crate) first: Diagnostic,
    pub(crate) more: Vec<Diagnostic>,
}

impl Errors {
    pub(crate) fn push(&mut self, error: Diagnostic) {
        if !self.is_full() {
            self.0.push(error);
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() > MAX_ERRORS
    }

    pub(crate) fn as_slice(&self) -> &[Diagnostic] {
        &self.0
    }

    pub(crate) fn into_result(self) -> Result<(), Mistakes> {
        let mut errors = self.0;
        errors.sort_by_key(|error| error.places().first().map(|place| place.range.start));
        if errors.len() > MAX_ERRORS {
            errors.truncate(MAX_ERRORS);
            let last =
                errors.pop().map(|last| last.with_note(format!("only {MAX_ERRORS} errors are shown; there are more")));
            errors.extend(last);
        }
        let mut errors = errors.into_iter();
        errors.next().map_or(Ok(()), |first| Err(Mistakes { first, more: errors.collect() }))
    }
}

impl From<Diagnostic> for Mistakes {
    fn from(first: Diagnostic) -> Self {
        Self { first, more: Vec::new() }
    }
}
