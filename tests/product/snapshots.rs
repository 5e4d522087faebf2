use policy_core::{Fingerprint, RestoreError};

use crate::access::{FINGERPRINT, Machine, State};

/// Users have stored these. They were worked out from `docs/formats.md`, and never change.
#[expect(clippy::unusual_byte_groupings, reason = "a group is a field")]
const GOLDEN: [(State, u128); 4] = [
    (State::S0, 0x01_6723c525d3f93e2f30_0000_4b96ae14),
    (State::S2, 0x01_6723c525d3f93e2f30_0100_0aa7b50d),
    (State::S3, 0x01_6723c525d3f93e2f30_0200_c9f49826),
    (State::S4, 0x01_6723c525d3f93e2f30_0300_88c5833f),
];

/// A snapshot with one byte changed and the checksum made right again.
pub fn resealed(mut snapshot: [u8; 16], at: usize, byte: u8) -> [u8; 16] {
    snapshot[at] = byte;
    let checksum = crc32fast::hash(&snapshot[..12]);
    snapshot[12..].copy_from_slice(&checksum.to_le_bytes());
    snapshot
}

#[test]
fn golden_snapshots_are_written_and_restored() {
    for (state, snapshot) in GOLDEN {
        assert_eq!(Machine::at(state).save(), snapshot.to_be_bytes());
        assert_eq!(Machine::restore(&snapshot.to_be_bytes()), Ok(Machine::at(state)));
    }
}

#[test]
fn the_fingerprint_is_golden() {
    let hex = "6723c525d3f93e2f3005d21e1fc2111a9293000005862581ffb68cbcf8e19658";
    assert_eq!((FINGERPRINT.to_string(), format!("{FINGERPRINT:?}")), (hex.to_owned(), format!("Fingerprint({hex})")));
    assert_eq!(format!("{FINGERPRINT:>9.8}"), " 6723c525");
    assert_eq!(Fingerprint::from_bytes(*FINGERPRINT.as_bytes()).as_ref()[30..], [0x96, 0x58]);
}

#[test]
fn the_host_writes_the_snapshot_that_the_firmware_restores() {
    policy_core::policy!(file = "examples/firmware/charger.policy");
    let mut machine = Machine::new();
    machine.step(Event::Plug).unwrap();
    machine.step(Event::Badge).unwrap();
    assert_eq!(machine.save(), *include_bytes!("../../examples/firmware/authorized.snapshot"));
}

#[test]
fn every_one_and_two_bit_flip_is_corrupt() {
    for (_, snapshot) in GOLDEN {
        for (first, second) in (0..128).flat_map(|first| (first..128).map(move |second| (first, second))) {
            let flipped = snapshot ^ (1 << first | 1 << second);
            assert_eq!(Machine::restore(&flipped.to_be_bytes()), Err(RestoreError::Corrupt), "{first} {second}");
        }
    }
}

#[test]
fn each_other_kind_of_bytes_has_its_own_error() {
    let good = Machine::new().save();
    let other = crate::refund::Machine::new().save();
    let fingerprint_prefix = *crate::refund::FINGERPRINT.as_bytes().first_chunk().unwrap();
    for (bytes, error) in [
        (&[][..], RestoreError::WrongLength { found: 0 }),
        (&good[..15], RestoreError::WrongLength { found: 15 }),
        (&[&good[..], &[0]].concat(), RestoreError::WrongLength { found: 17 }),
        (&[0; 16], RestoreError::Erased),
        (&[0xff; 16], RestoreError::Erased),
        (&resealed(good, 0, 2), RestoreError::UnknownVersion { found: 2 }),
        (&resealed(good, 10, 4), RestoreError::Corrupt),
        (&resealed(good, 11, 1), RestoreError::Corrupt),
        (&other, RestoreError::OtherPolicy { fingerprint_prefix }),
    ] {
        assert_eq!(Machine::restore(bytes), Err(error));
    }
    let message = crate::refund::Machine::restore(&good).unwrap_err().to_string();
    assert!(message.ends_with("starts with 6723c525d3f93e2f30"), "{message}");
}
