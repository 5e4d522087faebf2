//! A whole lock file: the manifest, and then what the fingerprint does not cover.

use super::unhashed::{KEY, Unhashed, UnhashedChange};
use super::{GATE_FORMAT, SYSTEM_FORMAT, foreign_line, gate, invalid, read, system};
use crate::compare::diff::shortest;
use crate::compare::gate::changes::GateChanges;
use crate::compare::translation::Translation;
use crate::compare::whole::diff;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind, Severity, Source};
use crate::model::gate::Gate;
use crate::model::kinds::Model;

/// The most that the part after the manifest takes, which leaves the file within what `Source` reads.
const MAX_UNHASHED_BYTES: usize = 8 << 20;
/// More than a manifest of 1,000,000 cells has, at three lines for each.
const MAX_LINES: usize = 4_000_000;
/// How many changes one message lists.
const MOST_SHOWN: usize = 10;

/// What a lock file holds.
#[derive(Clone, Debug)]
pub struct Lock {
    /// The machine, which has the fingerprint.
    pub model: Model,
    /// An older lock file lacks this.
    pub unhashed: Option<Unhashed>,
}

impl Lock {
    /// That of a compiled policy.
    #[must_use]
    pub fn new(model: Model) -> Self {
        Self { unhashed: Some(Unhashed::of(&model)), model }
    }

    /// The text of the file.
    #[must_use]
    pub fn text(&self) -> String {
        self.model.manifest() + &self.unhashed.as_ref().map(Unhashed::text).unwrap_or_default()
    }

    /// Reads a lock file.
    ///
    /// # Errors
    /// Unless the text is exactly a lock file, but for a byte order mark, CRLF and white space at the end of
    /// a line or of the file.
    pub fn read(file: &Source) -> Result<Self, Diagnostic> {
        let (manifest, unhashed) = parts(file)?;
        Ok(Self { model: machine(&manifest, file)?, unhashed })
    }

    /// What differs beside the machines. If one of the two is an older file, that is only what its manifest tells.
    #[must_use]
    pub fn unhashed_changes(&self, new: &Self, translation: &Translation) -> Vec<UnhashedChange> {
        if let (Some(before), Some(now)) = (&self.unhashed, &new.unhashed) {
            return before.changes(now, translation);
        }
        let (Model::System(before), Model::System(now)) = (&self.model, &new.model) else { return Vec::new() };
        Unhashed::obligations(&before.rules).changes(&Unhashed::obligations(&now.rules), translation)
    }

    /// Checks that `file` holds this. An older file draws a warning, for it cannot show every change.
    ///
    /// # Errors
    /// If it does not, with a shortest run on which the two differ where there is one.
    pub fn check(&self, file: &Source) -> Result<Option<Diagnostic>, Diagnostic> {
        let (manifest, unhashed) = parts(file)?;
        let error = Diagnostic::new(Kind::Lock, "the policy no longer matches this lock file");
        if manifest != self.model.manifest() {
            let help = "if the change is meant, keep a copy of the lock for `migrate(..)`, then write it again with \
                        `policy lock`";
            let locked = Self { model: machine(&manifest, file)?, unhashed };
            let error = with_changes(error, &locked.unhashed_changes(self, &Translation::default()));
            return Err(with_difference(error.with_help(help), &locked.model, &self.model));
        }
        let (Some(before), Some(now)) = (unhashed, &self.unhashed) else { return Ok(Some(Self::outdated())) };
        let changes = before.changes(now, &Translation::default());
        if changes.is_empty() {
            return Ok(None);
        }
        Err(with_changes(error, &changes).with_help(
            "if the change is meant, write the lock again with `policy lock`; the fingerprint is the same, so saved \
             states need no `migrate(..)`",
        ))
    }

    /// The warning about a file that ends with its manifest.
    #[must_use]
    pub fn outdated() -> Diagnostic {
        let message = "this lock file is from an older release, and cannot show a change to the `host` line, a \
                       duration or an obligation";
        Diagnostic::new(Kind::Lock, message)
            .with_severity(Severity::Warning)
            .with_help("write it again from its policy with `policy lock`, which keeps the fingerprint")
    }
}

impl Model {
    /// Reads the machine in a lock file. It has the fingerprint of the one that was locked. A flat policy's
    /// does not know its rules, which events were ignored, or actions that no state or edge carried.
    ///
    /// # Errors
    /// Those of [`Lock::read`].
    pub fn from_lock(file: &Source) -> Result<Self, Diagnostic> {
        Lock::read(file).map(|lock| lock.model)
    }
}

/// The manifest's text, and what follows it.
fn parts(file: &Source) -> Result<(String, Option<Unhashed>), Diagnostic> {
    let mut text = tidied(file.whole_text()?);
    let Some(at) = text.rfind(&format!("\n{KEY}")).map(|at| at + 1) else { return Ok((text, None)) };
    if text.len() - at > MAX_UNHASHED_BYTES {
        return Err(invalid("its `unhashed` part is larger than 8 MiB"));
    }
    let unhashed = Unhashed::read(&text.split_off(at), at).map_err(|error| placed_in(file, error))?;
    Ok((text, Some(unhashed)))
}

fn machine(manifest: &str, file: &Source) -> Result<Model, Diagnostic> {
    let model = match read::format_of(manifest) {
        Some(SYSTEM_FORMAT) => system::read(manifest).map(Model::System),
        Some(GATE_FORMAT) => gate::read(manifest).map(Model::Gate),
        _ => read::chart(manifest).map(Model::Single),
    };
    model.map_err(|error| placed_in(file, error))
}

/// With one line break at its end, and no line that ends in white space. Editors and pasting change both.
fn tidied(text: &str) -> String {
    let mut tidy = [text.trim_ascii_end(), "\n"].concat();
    if tidy.contains(" \n") || tidy.contains("\t\n") {
        // The lines past any lock file's are left to be refused.
        let lines: Vec<&str> = tidy.splitn(MAX_LINES, '\n').map(|line| line.trim_end_matches([' ', '\t'])).collect();
        tidy = lines.join("\n");
    }
    tidy
}

/// Moves an error about a line of the tidied text to that line of the file.
fn placed_in(file: &Source, error: Diagnostic) -> Diagnostic {
    let Some(place) = error.places().first() else { return error };
    let line = Source::new(&tidied(file.text())).position(place.range.start).line;
    foreign_line(file.text().split_inclusive('\n').take(line - 1).map(str::len).sum())
}

fn with_changes(error: Diagnostic, changes: &[UnhashedChange]) -> Diagnostic {
    changes.iter().take(MOST_SHOWN).fold(error, |error, change| error.with_note(change.to_string()))
}

fn with_difference(error: Diagnostic, locked: &Model, now: &Model) -> Diagnostic {
    match (locked, now) {
        (Model::Gate(locked), Model::Gate(now)) => with_edits(error, locked, now),
        (Model::Gate(_), _) => error.with_note("the locked policy is a gate, and this one is not"),
        (_, Model::Gate(_)) => error.with_note("this policy is a gate, and the locked one is not"),
        _ => with_run(error, locked, now),
    }
}

fn with_edits(error: Diagnostic, locked: &Gate, now: &Gate) -> Diagnostic {
    let untranslated = Translation::default();
    let Some(changes) = GateChanges::new(locked, now, &untranslated).ok().filter(|it| !it.is_empty()) else {
        return error
            .with_note("both decide alike, but a chart is written in another way, so saved states would not open");
    };
    let events = changes.events.iter().map(|edit| format!("event {edit}"));
    let rules = changes.rules.iter().map(|edit| format!("rule {edit}"));
    events.chain(rules).take(MOST_SHOWN).fold(error, Diagnostic::with_note)
}

fn with_run(error: Diagnostic, locked: &Model, now: &Model) -> Diagnostic {
    let Ok(differences) = diff(locked, now, &Translation::default()) else {
        return error.with_note("the two are too large to search for a run on which they differ");
    };
    let Some(difference) = shortest(&differences) else {
        return error.with_note(
            "both handle the same runs with the same actions, but their states, accepting flags or events differ, \
             so saved states would not open",
        );
    };
    let when = difference
        .trace
        .events
        .last()
        .map_or("at the start".to_owned(), |event| format!("on the last {}", quoted(event)));
    let [locked, now] = difference.phrases();
    error.with_trace(difference.trace.clone()).with_note(format!("{when} the locked policy {locked}; this one {now}"))
}
