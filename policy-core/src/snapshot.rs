//! Saved states. Users store these bytes, so their format never changes: see `docs/formats.md`.

use crate::Fingerprint;
use crate::crc::crc32;
use crate::fingerprint::Hex;
use crate::runner_snapshot::machine_part;
use crate::symbol::Quoted;

/// The length of a snapshot in bytes. A system has a `SNAPSHOT_LEN` of its own.
pub const SNAPSHOT_LEN: usize = 16;

const VERSION: u8 = 1;

/// The first bytes of a fingerprint.
pub(crate) type PolicyId = [u8; 9];

/// Why bytes could not be restored. Leave them as they are: another release may be able to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum RestoreError {
    /// There are not exactly 16 bytes.
    #[error("a snapshot has 16 bytes, not {found}")]
    WrongLength {
        /// How many there are.
        found: usize,
    },
    /// The bytes are all `00` or all `FF`: nothing was saved here.
    #[error("there is no snapshot: the bytes are erased")]
    Erased,
    /// The checksum is wrong, or the state does not exist.
    #[error("the snapshot is corrupt")]
    Corrupt,
    /// A later release wrote the snapshot.
    #[error("the snapshot has the unknown format version {found}")]
    UnknownVersion {
        /// Its version.
        found: u8,
    },
    /// The snapshot is of another policy, and no `migrate(..)` names that one.
    #[error("the snapshot is of another policy, whose fingerprint starts with {}", Hex(fingerprint_prefix))]
    OtherPolicy {
        /// The first bytes of that policy's fingerprint.
        fingerprint_prefix: [u8; 9],
    },
    /// The snapshot is of another version, whose `migrate(..)` maps its state to `refuse`.
    #[error("the snapshot is of another version of the policy, and the migration refuses its state")]
    RefusedState,
    /// The bytes are not as many as a system's snapshot has, under this version or one that it migrates from.
    #[error("a snapshot of this system has {expected} bytes, not {found}")]
    OtherLength {
        /// How many there are.
        found: usize,
        /// How many this version saves.
        expected: usize,
    },
    /// A timer runs, and the bytes have no deadline for it. Only [`Saved::open`](crate::runner::Saved::open) says so.
    #[error(
        "the snapshot has no deadline for the timer {}: say with `Saved::open_or` whether it has expired",
        Quoted(timer)
    )]
    NoDeadline {
        /// The name of its event.
        timer: &'static str,
    },
    /// A gate's snapshot has more instances that still count than there are slots.
    #[error("the snapshot needs {needed} slots")]
    TooFewSlots {
        /// How many it needs.
        needed: usize,
    },
    /// A gate's snapshot has an instance that still counts, whose key is too long for this version, or out of its range.
    #[error("the snapshot has a key that the rule {} cannot have", Quoted(rule))]
    KeyDoesNotFit {
        /// The name of its rule.
        rule: &'static str,
    },
}

pub(crate) const fn id(fingerprint: &Fingerprint) -> PolicyId {
    if let Some(id) = fingerprint.as_bytes().first_chunk() { *id } else { [0; 9] }
}

/// The snapshot of the state of this index.
#[inline]
pub(crate) fn seal(policy: PolicyId, index: usize) -> [u8; SNAPSHOT_LEN] {
    let [low, high, ..] = (index as u64).to_le_bytes();
    let [p0, p1, p2, p3, p4, p5, p6, p7, p8] = policy;
    let body = [VERSION, p0, p1, p2, p3, p4, p5, p6, p7, p8, low, high];
    let mut snapshot = [0; SNAPSHOT_LEN];
    for (slot, byte) in snapshot.iter_mut().zip(body.iter().chain(&crc32(&body))) {
        *slot = *byte;
    }
    snapshot
}

/// The index of a snapshot's state in the policy `own`, which may have no such state.
#[inline]
pub(crate) fn open(bytes: &[u8], own: PolicyId, migrations: &[Migration]) -> Result<u16, RestoreError> {
    let bytes = machine_part(bytes).ok_or(RestoreError::Corrupt)?;
    let snapshot: [u8; SNAPSHOT_LEN] =
        bytes.try_into().map_err(|_| RestoreError::WrongLength { found: bytes.len() })?;
    if snapshot == [0; SNAPSHOT_LEN] || snapshot == [0xff; SNAPSHOT_LEN] {
        return Err(RestoreError::Erased);
    }
    // The checksum comes first, so that a flipped bit never passes for another version or policy.
    let [body @ .., c0, c1, c2, c3] = snapshot;
    if crc32(&body) != [c0, c1, c2, c3] {
        return Err(RestoreError::Corrupt);
    }
    let [version, policy @ .., low, high] = body;
    if version != VERSION {
        return Err(RestoreError::UnknownVersion { found: version });
    }
    let saved = u16::from_le_bytes([low, high]);
    if policy == own {
        return Ok(saved);
    }
    let migration = migrations.iter().find(|migration| migration.policy == policy);
    let states = migration.ok_or(RestoreError::OtherPolicy { fingerprint_prefix: policy })?.states;
    match states.get(usize::from(saved)) {
        None => Err(RestoreError::Corrupt),
        Some(&REFUSE) => Err(RestoreError::RefusedState),
        Some(&index) => Ok(index),
    }
}

/// How another policy's snapshots open.
#[doc(hidden)]
#[derive(Debug)]
pub struct Migration {
    pub policy: PolicyId,
    /// For each of that policy's states, the index of ours, or `REFUSE`.
    pub states: &'static [u16],
}

/// In place of a state that has no counterpart.
#[doc(hidden)]
pub const REFUSE: u16 = u16::MAX;
