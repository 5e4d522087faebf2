//! A machine's snapshot with its timers' deadlines around it. Users store these bytes, so their format never
//! changes: see `docs/formats.md`.

use core::time::Duration;

use crate::crc::crc32;

const VERSION: u8 = 3;
const ENTRY_LEN: usize = 20;
/// The version, the length of the machine's snapshot, and the checksum.
const FRAME_LEN: usize = 7;

/// One running timer. Times are in nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) id: [u8; 4],
    /// The duration that the policy gives it, or 0 for a named one.
    length: u64,
    /// Negative once it is overdue.
    left: i64,
}

impl Entry {
    /// The `left` of a timer without a deadline.
    pub(crate) const NEVER: i64 = i64::MAX;

    pub(crate) fn new(event: &str, length: Option<Duration>, left: i64) -> Self {
        Self { id: Self::id(event), length: length.map_or(0, nanoseconds), left }
    }

    /// Timers go by their events' names, which outlast an upgrade where their numbers do not.
    pub(crate) fn id(event: &str) -> [u8; 4] {
        crc32(event.as_bytes())
    }

    /// Whether this says anything about a timer of this length. It does not if only one of the two is named.
    pub(crate) fn fits(self, length: Option<Duration>) -> bool {
        (self.length == 0) == length.is_none_or(|length| length.is_zero())
    }

    /// What was left at the save, had the timer been started with this length. An upgrade may have changed it.
    pub(crate) fn left_if_it_lasts(self, length: Option<Duration>) -> Option<i128> {
        let growth = match length {
            Some(length) => i128::from(nanoseconds(length)).wrapping_sub(self.length.into()),
            None => 0,
        };
        (self.left != Self::NEVER).then_some(growth.wrapping_add(self.left.into()))
    }

    fn bytes(self) -> impl Iterator<Item = u8> {
        self.id.into_iter().chain(self.length.to_le_bytes()).chain(self.left.to_le_bytes())
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let (&id, rest) = bytes.split_first_chunk()?;
        Some(Self {
            id,
            length: u64::from_le_bytes(*rest.first_chunk()?),
            left: i64::from_le_bytes(*rest.last_chunk()?),
        })
    }
}

fn nanoseconds(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX)
}

/// How many bytes it takes to save a machine whose snapshot has `machine_len`, if so many timers can run at once.
#[must_use]
pub const fn runner_snapshot_len(machine_len: usize, timers: usize) -> usize {
    timers.saturating_mul(ENTRY_LEN).saturating_add(machine_len).saturating_add(FRAME_LEN)
}

/// `LEN` has room for all the entries.
pub(crate) fn seal<const LEN: usize>(machine: &[u8], entries: impl Iterator<Item = Entry>) -> [u8; LEN] {
    let [low, high] = u16::try_from(machine.len()).unwrap_or(u16::MAX).to_le_bytes();
    let content = [VERSION, low, high].into_iter().chain(machine.iter().copied()).chain(entries.flat_map(Entry::bytes));
    let mut snapshot = [0; LEN];
    if let Some((body, checksum)) = snapshot.split_last_chunk_mut() {
        for (slot, byte) in body.iter_mut().zip(content) {
            *slot = byte;
        }
        *checksum = crc32(body);
    }
    snapshot
}

/// The machine's snapshot and the entries, if the bytes have this format's shape.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let [VERSION, low, high, content @ .., _, _, _, _] = bytes else { return None };
    let (machine, entries) = content.split_at_checked(u16::from_le_bytes([*low, *high]).into())?;
    (!entries.is_empty() && entries.len().is_multiple_of(ENTRY_LEN)).then_some((machine, entries))
}

/// The machine's own snapshot, whether or not a runner saved it, or `None` if a runner's is corrupt.
pub(crate) fn machine_part(bytes: &[u8]) -> Option<&[u8]> {
    let Some((machine, _)) = split(bytes) else { return Some(bytes) };
    let (body, checksum) = bytes.split_last_chunk()?;
    (crc32(body) == *checksum).then_some(machine)
}

/// A bare machine's snapshot has none.
pub(crate) fn entries(bytes: &[u8]) -> impl Iterator<Item = Entry> {
    let entries = split(bytes).map_or(&[][..], |(_, entries)| entries);
    entries.chunks_exact(ENTRY_LEN).filter(|entry| entry.iter().any(|&byte| byte != 0)).filter_map(Entry::read)
}
