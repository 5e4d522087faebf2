//! Lock files: a chart's manifest, whose hash is its fingerprint, and what is recorded after that.
//!
//! Users store them, so the bytes written for a chart never change. `docs/formats.md` gives them.

mod file;
mod gate;
mod names;
mod outline;
mod read;
mod schedule;
mod statechart;
mod system;
mod unhashed;
mod write;

use std::fmt;

pub use file::Lock;
pub use schedule::{Schedule, Timing};
pub use unhashed::{Unhashed, UnhashedChange};

use crate::diagnostic::{Diagnostic, Kind};
use crate::model::kinds::Model;
use crate::model::rules::Product;

const FORMAT: &str = "policy-lock/1";
const STATECHART_FORMAT: &str = "policy-lock/2";
const SYSTEM_FORMAT: &str = "policy-lock/3";
const GATE_FORMAT: &str = "policy-lock/4";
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

impl Model {
    /// The canonical manifest: the part of the lock file that the fingerprint covers.
    #[must_use]
    pub fn manifest(&self) -> String {
        match self {
            Self::Single(chart) | Self::Product(Product { chart, .. }) => write::manifest(chart),
            Self::System(system) => system::manifest(system),
            Self::Gate(gate) => gate::manifest(gate),
        }
    }

    /// The hash of [`Model::manifest`].
    #[must_use]
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.manifest())
    }
}

/// Long names on many edges could make a manifest too large to hash, or to read back.
pub(crate) fn check_size(model: &Model) -> Result<(), Diagnostic> {
    match model {
        Model::Single(chart) | Model::Product(Product { chart, .. }) => write::check_size(chart),
        Model::Gate(gate) => {
            model.charts().into_iter().try_for_each(write::check_size)?;
            check_length(&gate::manifest(gate), MAX_MANIFEST_BYTES, "gate")
        }
        Model::System(system) => {
            let mut machines = system.rules.iter().filter(|rule| rule.property.is_none());
            machines.try_for_each(|rule| write::check_size(&rule.chart))?;
            check_length(&system::manifest(system), MAX_MANIFEST_BYTES, "system")
        }
    }
}

fn check_length(manifest: &str, most: usize, kind: &str) -> Result<(), Diagnostic> {
    if manifest.len() <= most {
        return Ok(());
    }
    let message = format!("the {kind}'s manifest would be larger than {} MiB", most >> 20);
    Err(Diagnostic::new(Kind::TableLimit, message).with_help("shorten its names, or split it"))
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
    first_difference(text, again).map_or(Ok(()), |at| Err(foreign_line(at)))
}

/// Where the first line of `text` begins that `again` has not there.
fn first_difference(text: &str, again: &str) -> Option<usize> {
    let lines = text.split_inclusive('\n').zip(again.split_inclusive('\n'));
    (text != again).then(|| lines.take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum())
}
