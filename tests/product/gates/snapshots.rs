//! Saving and restoring.

use std::time::Duration;

use policy_core::RestoreError;

use super::shop::{Call, FINGERPRINT, Gate, Rule, Slot, refund};
use super::{TICK, secs};

/// Two slots and two rests, at 100 s.
fn saved() -> Vec<u8> {
    let mut gate = Gate::new([Slot::EMPTY; 4]);
    gate.step(&Call::LookUp { order: "a" }, secs(40)).unwrap();
    gate.step(&refund("a", "ann", 9000), secs(50)).unwrap();
    gate.step(&Call::SendMail, secs(60)).unwrap();
    gate.step(&Call::Fetch { trusted: false }, secs(70)).unwrap();
    let mut bytes = vec![0; gate.snapshot_len(secs(100))];
    assert_eq!(gate.save(secs(100), &mut bytes[1..]).unwrap_err().needed, bytes.len());
    assert_eq!(gate.save(secs(100), &mut bytes), Ok(bytes.len()));
    bytes
}

fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

fn restore(bytes: &[u8]) -> Result<Gate<[Slot; 4]>, RestoreError> {
    Gate::restore([Slot::EMPTY; 4], bytes, secs(0), secs(0))
}

#[test]
fn the_bytes_never_change() {
    let time = |seconds: u64| (seconds * 1_000_000).to_le_bytes();
    let body: &[&[u8]] = &[
        b"\x04",
        &FINGERPRINT.as_bytes()[..9],
        &time(100),
        // rate
        b"\x03\0\0\0\0\x01\0",
        &time(60),
        b"\x01\0\0\0",
        // taint
        b"\x04\0\0\x01\0\0\0",
        // looked
        b"\x02\0\x01\x01\x01\0a\x01\0\x01\0",
        &time(40),
        b"\x01\0\0\0",
        // budget
        b"\0\0\x01\x01\x03\0ann\0\0\x01\0",
        &time(100),
        &9000_u32.to_le_bytes(),
    ];
    assert_eq!(saved(), sealed(&body.concat()));
}

#[test]
fn no_restart_renews_a_window_or_refills_a_budget() {
    for reading in [secs(0), secs(100), secs(1 << 40)] {
        let mut gate = Gate::restore_with_seed([Slot::EMPTY; 2], 7, &saved(), secs(3500), reading).unwrap();
        assert_eq!(gate.peek(&Call::SendMail, reading).unwrap_err().rule(), Some(Rule::Taint));
        for _ in 0..4 {
            gate.step(&refund("a", "ann", 10_000), reading).unwrap();
        }
        assert_eq!(gate.peek(&refund("a", "ann", 1001), reading).unwrap_err().rule(), Some(Rule::Budget));
        assert_eq!(gate.peek(&refund("a", "ann", 1000), reading + secs(40)), Ok(()));
        assert_eq!(
            gate.peek(&refund("a", "ann", 1), reading + secs(40) + TICK).unwrap_err().rule(),
            Some(Rule::Looked)
        );
    }
}

#[test]
fn only_what_still_counts_needs_a_slot() {
    let restore = |slots, elapsed| Gate::restore(vec![Slot::EMPTY; slots], &saved(), elapsed, secs(0)).map(drop);
    assert_eq!(restore(0, secs(0)), Err(RestoreError::TooFewSlots { needed: 2 }));
    assert_eq!(restore(1, secs(3540)), Err(RestoreError::TooFewSlots { needed: 2 }));
    assert_eq!(restore(1, secs(3541)), Ok(()));
    assert_eq!(restore(1, Duration::MAX), Ok(()));
}

#[test]
fn time_goes_on_after_the_longest_downtime() {
    let mut gate = Gate::restore([Slot::EMPTY; 4], &saved(), Duration::MAX, secs(0)).unwrap();
    gate.step(&Call::LookUp { order: "b" }, secs(0)).unwrap();
    assert_eq!(gate.peek(&refund("b", "ann", 1), secs(3600)), Ok(()));
    assert_eq!(gate.peek(&refund("b", "ann", 1), secs(3601)).unwrap_err().rule(), Some(Rule::Looked));
}

#[test]
fn damage_is_an_error() {
    let bytes = saved();
    for at in 0..bytes.len() {
        assert_eq!(restore(&bytes[..at]).unwrap_err(), RestoreError::Corrupt);
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert_eq!(restore(&flipped).unwrap_err(), RestoreError::Corrupt);
    }
    assert_eq!(restore(&[0xff; 64]).unwrap_err(), RestoreError::Erased);
    let body = &bytes[..bytes.len() - 4];
    assert_eq!(restore(&sealed(&[&[5], &body[1..]].concat())).unwrap_err(), RestoreError::UnknownVersion { found: 5 });
    assert!(matches!(restore(&crate::access::Machine::new().save()), Err(RestoreError::OtherPolicy { .. })));
    let twice = [body, &body[body.len() - 25..]].concat();
    assert_eq!(restore(&sealed(&twice)).unwrap_err(), RestoreError::Corrupt);
}

#[test]
fn forged_bytes_give_an_error_or_a_gate_that_works() {
    let bytes = saved();
    let mut opened = 0;
    for at in 0..bytes.len() - 4 {
        for byte in [0, 1, 2, 3, 4, 5, 0x7f, 0x80, 0xff] {
            let mut body = bytes[..bytes.len() - 4].to_vec();
            body[at] = byte;
            let Ok(mut gate) = restore(&sealed(&body)) else { continue };
            opened += 1;
            gate.step(&Call::NewDay, secs(1)).unwrap();
            gate.step(&Call::LookUp { order: "b" }, secs(1)).unwrap();
            gate.step(&refund("b", "ann", 1), secs(1)).unwrap();
            let mut again = [0; 1000];
            let len = gate.save(secs(1), &mut again).unwrap();
            assert_eq!(restore(&again[..len]).unwrap().live(secs(0)), gate.live(secs(1)));
        }
    }
    assert!(opened > 100);
}
