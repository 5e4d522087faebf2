//! A chart's manifest, which is its lock file, and the fingerprint that is the manifest's hash.
//!
//! Users store both, so the bytes written for a chart never change. `docs/formats.md` gives them.

mod names;
mod outline;
mod read;
mod statechart;
mod system;
mod write;

use std::fmt;

pub(crate) use write::check_size;

use crate::chart::Chart;
use crate::compare::diff::shortest;
use crate::compare::whole::diff;
use crate::diagnostic::text::quoted;
use crate::diagnostic::{Diagnostic, Kind, Source};

const FORMAT: &str = "policy-lock/1";
const STATECHART_FORMAT: &str = "policy-lock/2";
const SYSTEM_FORMAT: &str = "policy-lock/3";
/// The largest manifest. With CRLF line ends it is still a file that `Source` reads.
const MAX_MANIFEST_BYTES: usize = 56 << 20;
/// The most that the states, events and actions of a manifest may take, each spelled once. It is also
/// the most that the whole manifest of a statechart may take.
const MAX_NAME_BYTES: usize = 4 << 20;

/// The SHA-256 of a manifest. `Display` is lower-case hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 32]);

impl Fingerprint {
    /// The hash of a manifest's text.
    #[must_use]
    pub fn of(manifest: &str) -> Self {
        Self(hmac_sha256::Hash::hash(manifest.as_bytes()))
    }

    /// The hash's bytes.
    #[must_use]
    pub const fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl Chart {
    /// The canonical manifest: the text of this chart's lock file.
    #[must_use]
    pub fn manifest(&self) -> String {
        if let Some(rules) = self.system() {
            return system::manifest(self, rules);
        }
        self.statechart().map_or_else(|| write::manifest(self), |nested| statechart::manifest(self, &nested.model))
    }

    /// The hash of [`Chart::manifest`].
    #[must_use]
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.manifest())
    }

    /// Reads a lock file. The chart has the fingerprint of the one that was locked. It does not
    /// know which events were ignored, or actions that no state or edge carried.
    ///
    /// # Errors
    /// Unless the text is exactly a chart's manifest, but for a byte order mark and CRLF.
    pub fn from_lock(lock: &Source) -> Result<Self, Diagnostic> {
        let text = lock.whole_text()?;
        if read::format_of(text) == Some(SYSTEM_FORMAT) { system::read(text) } else { read::machine(text) }
    }

    /// Checks that `lock` is this chart's lock file.
    ///
    /// # Errors
    /// If it is not, with a shortest run on which the two differ where there is one.
    pub fn check_lock(&self, lock: &Source) -> Result<(), Diagnostic> {
        if lock.whole_text()? == self.manifest() {
            return Ok(());
        }
        let locked = Self::from_lock(lock)?;
        let error = Diagnostic::new(Kind::Lock, "the policy no longer matches this lock file").with_help(
            "if the change is meant, keep a copy of the lock for `migrate(..)`, then write it again with `policy lock`; \
             a `migrate(..)` that maps to a numbered state such as s3 needs a new look too",
        );
        let Ok(differences) = diff(&locked, self) else {
            return Err(error.with_note("the two are too large to search for a run on which they differ"));
        };
        Err(match shortest(&differences) {
            Some(difference) => {
                let when = difference
                    .trace
                    .last()
                    .map_or("at the start".to_owned(), |event| format!("on the last {}", quoted(event)));
                let [locked, now] = difference.phrases();
                error
                    .with_trace(difference.run())
                    .with_note(format!("{when} the locked policy {locked}; this one {now}"))
            }
            None => error.with_note(
                "both handle the same runs with the same actions, but their states, accepting flags or events differ, \
                 so saved states would not open",
            ),
        })
    }
}

fn invalid(cause: &str) -> Diagnostic {
    Diagnostic::new(Kind::Lock, format!("this is not a policy's lock file: {cause}"))
        .with_help("lock files are not edited by hand: restore it from version control, or write it with `policy lock`")
}

fn foreign_line(at: usize) -> Diagnostic {
    invalid("`policy lock` would not write this line").at(at..at)
}

/// A string of a manifest, without the quotes that it may have.
fn unquoted(scalar: &str) -> String {
    scalar
        .strip_prefix('\'')
        .and_then(|it| it.strip_suffix('\''))
        .map_or_else(|| scalar.to_owned(), |it| it.replace("''", "'"))
}

/// A lock file is valid only as its chart would be written again.
fn same_text(text: &str, again: &str) -> Result<(), Diagnostic> {
    if text == again {
        return Ok(());
    }
    let lines = text.split_inclusive('\n').zip(again.split_inclusive('\n'));
    Err(foreign_line(lines.take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum()))
}
