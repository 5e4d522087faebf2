//! Snapshots of a system. Users store these bytes, so their format never changes: see `docs/formats.md`.

use super::{System, set_state, state};
use crate::__private::versions::{Origin, Stored, Version};
use crate::__private::{REFUSE, bit};
use crate::RestoreError;
use crate::crc::crc32;
use crate::runner_snapshot::machine_part;
use crate::snapshot::id;

const FORMAT: u8 = 2;
/// The format and the policy come before the states, and the checksum after.
const HEAD: usize = 10;

impl Stored {
    fn read(self, bytes: &[u8]) -> usize {
        (0..usize::from(self.bits))
            .rev()
            .fold(0, |state, at| state << 1 | usize::from(bit(bytes, at.wrapping_add(self.first_bit.into()))))
    }
}

/// `LEN` is as long as the rules need.
pub(super) fn save<P: System, const LEN: usize>(words: &P::Words) -> [u8; LEN] {
    let mut snapshot = [0; LEN];
    if let Some((body, checksum)) = snapshot.split_last_chunk_mut() {
        body.iter_mut()
            .zip([FORMAT].into_iter().chain(const { id(P::FINGERPRINT) }))
            .for_each(|(slot, byte)| *slot = byte);
        let bits = P::FIELDS
            .iter()
            .enumerate()
            .flat_map(|(rule, field)| (0..field.bits).map(move |at| state::<P>(words, rule) >> at & 1 == 1));
        for (at, is_set) in bits.enumerate() {
            if let Some(byte) = body.get_mut(HEAD.wrapping_add(at / 8)) {
                *byte |= u8::from(is_set) << (at % 8);
            }
        }
        *checksum = crc32(body);
    }
    snapshot
}

/// # Errors
/// If the bytes are no snapshot of this version, whose own have `LEN` bytes, or of one that it migrates from.
pub(super) fn restore<P: System, const LEN: usize>(bytes: &[u8]) -> Result<P::Words, RestoreError> {
    let bytes = machine_part(bytes).ok_or(RestoreError::Corrupt)?;
    let other_length = RestoreError::OtherLength { found: bytes.len(), expected: LEN };
    let (body, checksum) = bytes.split_last_chunk().ok_or(other_length)?;
    let (&[format, policy @ ..], states) = body.split_first_chunk::<HEAD>().ok_or(other_length)?;
    if bytes.iter().all(|&byte| byte == 0) || bytes.iter().all(|&byte| byte == 0xff) {
        return Err(RestoreError::Erased);
    } else if crc32(body) != *checksum {
        let is_known = bytes.len() == LEN || P::VERSIONS.iter().any(|version| version.len == states.len());
        return Err(if is_known { RestoreError::Corrupt } else { other_length });
    } else if !(1..=FORMAT).contains(&format) {
        return Err(RestoreError::UnknownVersion { found: format });
    }
    let mut words = P::START.0;
    if (format, policy) == (FORMAT, const { id(P::FINGERPRINT) }) {
        let mut first_bit = 0;
        for (rule, field) in P::FIELDS.iter().enumerate() {
            let saved = Stored { first_bit, bits: field.bits, states: field.states }.read(states);
            set_state::<P>(&mut words, rule, if saved < field.states.into() { saved } else { 0 });
            first_bit = first_bit.wrapping_add(field.bits.into());
        }
        // This rules out a state that does not exist, another length, and stray bits at the end.
        return if save::<P, LEN>(&words) == bytes { Ok(words) } else { Err(RestoreError::Corrupt) };
    }
    let version = P::VERSIONS.iter().find(|version| (version.format, version.policy) == (format, policy));
    let version = version.ok_or(RestoreError::OtherPolicy { fingerprint_prefix: policy })?;
    let used = version.fields.iter().fold(0_usize, |bits, field| bits.wrapping_add(field.bits.into()));
    if states.len() != version.len
        || version.fields.iter().any(|field| field.read(states) >= field.states.into())
        || (0..8).any(|past| bit(states, used.wrapping_add(past)))
    {
        return Err(RestoreError::Corrupt);
    }
    for (rule, origin) in version.origins.iter().enumerate() {
        set_state::<P>(&mut words, rule, migrated(origin, version, states).ok_or(RestoreError::RefusedState)?);
    }
    Ok(words)
}

fn migrated(origin: &Origin, version: &Version, states: &[u8]) -> Option<usize> {
    let saved = |field: u16| version.fields.get(usize::from(field)).map(|field| field.read(states));
    match *origin {
        Origin::Kept(field) => saved(field),
        Origin::Derived { fields, rows, count } => {
            let cell = |row: usize, column: usize| {
                rows.index(row.wrapping_mul(fields.len().wrapping_add(1)).wrapping_add(column))
            };
            let row = (0..count).find(|&row| {
                fields.iter().enumerate().all(|(column, &field)| saved(field) == Some(cell(row, column)))
            })?;
            Some(cell(row, fields.len())).filter(|&state| state != REFUSE.into())
        }
    }
}
