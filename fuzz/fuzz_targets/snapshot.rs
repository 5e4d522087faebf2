//! `restore` accepts exactly the bytes that `save` writes under this policy or the one it migrates
//! from, and gives each other input its own error.

#![no_main]

use libfuzzer_sys::fuzz_target;
use policy_core::RestoreError;

mod old {
    policy_core::policy!(
        "chart { start idle  from idle on ask goto asked  from asked on grant act(open) goto done }",
        lock = "seeds/manifest/approval.lock"
    );
}

mod new {
    policy_core::policy!(
        "chart { start idle  from idle on ask goto waiting  from waiting on check goto checked
                 from checked on grant act(open) goto done }",
        migrate("seeds/manifest/approval.lock", done => refuse)
    );
}

fuzz_target!(|bytes: &[u8]| {
    check(bytes);
    // A fuzzer rarely finds a checksum, so the same bytes go in again with the right one.
    if let Some(body) = bytes.first_chunk::<12>() {
        check(&[&body[..], &crc32(body)].concat());
    }
});

fn check(bytes: &[u8]) {
    assert_eq!(new::Machine::restore(bytes).map(|machine| machine.state()), expected(bytes));
}

fn expected(bytes: &[u8]) -> Result<new::State, RestoreError> {
    if let Some(&state) = new::State::ALL.iter().find(|&&state| new::Machine::at(state).save() == bytes) {
        return Ok(state);
    }
    match old::State::ALL.iter().find(|&&state| old::Machine::at(state).save() == bytes) {
        Some(old::State::Idle) => return Ok(new::State::Idle),
        Some(old::State::Asked) => return Ok(new::State::Waiting),
        Some(old::State::Done) => return Err(RestoreError::RefusedState),
        None => {}
    }
    if bytes.len() != 16 {
        return Err(RestoreError::WrongLength { found: bytes.len() });
    }
    let prefix: [u8; 9] = bytes[1..10].try_into().unwrap();
    let is_known = [old::FINGERPRINT, new::FINGERPRINT].iter().any(|known| known.as_bytes().starts_with(&prefix));
    Err(match bytes[0] {
        _ if bytes == [0; 16] || bytes == [0xff; 16] => RestoreError::Erased,
        _ if bytes[12..] != crc32(&bytes[..12]) => RestoreError::Corrupt,
        1 if is_known => RestoreError::Corrupt,
        1 => RestoreError::OtherPolicy { fingerprint_prefix: prefix },
        found => RestoreError::UnknownVersion { found },
    })
}

/// Long division with the highest bit first, where the runtime has the mirrored form.
fn crc32(bytes: &[u8]) -> [u8; 4] {
    let remainder = bytes.iter().fold(u32::MAX, |remainder, byte| {
        let start = remainder ^ (u32::from(byte.reverse_bits()) << 24);
        (0..8).fold(start, |remainder, _| (remainder << 1) ^ ((remainder >> 31) * 0x04c1_1db7))
    });
    (!remainder.reverse_bits()).to_le_bytes()
}
