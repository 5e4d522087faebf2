//! Stored systems. Users keep snapshots, so the golden ones here must never change.

use policy_core::RestoreError;

mod desk {
    policy_core::policy!(
        file = "policy-compiler/tests/data/locks/system.policy",
        lock = "policy-compiler/tests/data/locks/system.full.lock",
    );
}

/// It has every kind of entry, and snapshots of another length.
mod newer {
    policy_core::policy!(
        "system {
            rule mail { never test(post) after test(read) until test(approve) }
            rule quota { test(post){0,3} }
            rule logged { chart { start even  from even on post act(log) goto odd  from odd on post goto even } }
            rule fresh { test(cancel){0,200} }
            rule named { chart { start a  from a on cancel goto b  from b on cancel goto a } }
            rule led { test(cancel){0,200} ; test(approve)* }
        }",
        max_nfa_states = 2000,
        migrate(
            "policy-compiler/tests/data/locks/system.lock",
            rename(send => post),
            drop(ajar_timeout),
            drop(rule answered),
            drop(rule "looked: it's"),
            drop(rule window),
            drop(rule door),
            rule quota(s4 => after(post, read, post, post), s5 => refuse),
            rule fresh => start,
            rule named => b,
            rule led => after(cancel, cancel),
        ),
    );
}

mod order {
    policy_core::policy!("test(order) ; test(pay) ; act(ship)", lock = "tests/data/locks/order-v1.full.lock");
}

fn after(events: &[desk::Event]) -> desk::Machine {
    let mut machine = desk::Machine::new();
    for &event in events {
        let _ = machine.step(event, |_| true).unwrap();
    }
    machine
}

#[test]
fn golden_snapshots_keep_each_rules_state() {
    use desk::Event::{Close, LookUp, Open, Read, Send};
    let golden = [
        (&[][..], "02cbdc58aa3433c2846e1400c3db87e1"),
        (&[Read], "02cbdc58aa3433c2846e550087a5e508"),
        (&[Send, Send, Send, Send, Send, LookUp], "02cbdc58aa3433c2846ea40257144ceb"),
        (&[Open, Close, Open, Send, Read], "02cbdc58aa3433c2846ec3001b88fe2f"),
    ];
    for (events, snapshot) in golden {
        assert_eq!(serde_json::to_value(after(events)).unwrap(), snapshot);
        assert_eq!(serde_json::from_value::<desk::Machine>(snapshot.into()).unwrap(), after(events));
    }
}

#[test]
fn only_the_bytes_that_save_writes_open() {
    let saved = after(&[desk::Event::Read]).save();
    for bit in 0..8 * saved.len() {
        let mut flipped = saved;
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(desk::Machine::restore(&flipped), Err(RestoreError::Corrupt));
        assert_eq!(newer::Machine::restore(&flipped), Err(RestoreError::Corrupt));
    }
    let sealed = |states: u16| {
        let body = [&saved[..10], &states.to_le_bytes()].concat();
        [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
    };
    // Four rules of two states, one of six and one of five.
    assert_eq!((0..=u16::MAX).filter(|&states| desk::Machine::restore(&sealed(states)).is_ok()).count(), 16 * 6 * 5);
    let is_sound = |states| newer::Machine::restore(&sealed(states)) != Err(RestoreError::Corrupt);
    assert_eq!((0..=u16::MAX).filter(|&states| is_sound(states)).count(), 16 * 6 * 5);
    assert!(matches!(desk::Machine::restore(&newer::Machine::new().save()), Err(RestoreError::OtherPolicy { .. })));
    assert_eq!(desk::Machine::restore(&[0xff; desk::SNAPSHOT_LEN]), Err(RestoreError::Erased));
}

#[test]
fn an_older_systems_snapshots_open_where_the_entries_send_them() {
    use desk::Event::{Open, Read, Send};
    let migrated = |events: &[desk::Event]| newer::Machine::restore(&after(events).save()).map(|it| it.to_string());
    assert_ne!(desk::SNAPSHOT_LEN, newer::SNAPSHOT_LEN);
    let mut led = newer::Machine::new();
    assert!(led.step(newer::Event::Cancel).is_ok() && led.step(newer::Event::Cancel).is_ok());
    let led = format!("led.{}", led.state_name(newer::Rule::Led));
    assert_eq!(migrated(&[Open]), Ok(format!("{led}+named.b")));
    assert_eq!(migrated(&[Send, Read]), Ok(format!("{led}+logged.odd+mail.s1+named.b+quota.s1")));
    assert_eq!(migrated(&[Send; 4]), Ok(format!("{led}+named.b+quota.s3")));
    assert_eq!(migrated(&[Send; 5]), Err(RestoreError::RefusedState));
    let stored = serde_json::to_value(after(&[Read])).unwrap();
    assert_eq!(serde_json::from_value::<newer::Machine>(stored).unwrap().state_name(newer::Rule::Mail), "s1");
}

#[test]
fn a_flat_policys_snapshots_open_in_a_system() {
    policy_core::policy!(
        "system {
            rule first { never test(pay) before test(order) }
            rule checked { test(pay) requires test(check) }
        }",
        migrate("tests/data/locks/order-v1.lock", s1 => after(order, check), s3 => refuse),
    );
    let migrated = |state| Machine::restore(&order::Machine::at(state).save()).map(|it| it.to_string());
    assert_eq!(migrated(order::State::S0).unwrap(), "start");
    assert_eq!(migrated(order::State::S1).unwrap(), "checked.s1+first.s1");
    assert_eq!(migrated(order::State::S3), Err(RestoreError::RefusedState));
    // Its own snapshots are shorter than those that it opens.
    let stored = serde_json::to_value(order::Machine::at(order::State::S1)).unwrap();
    assert_eq!(serde_json::from_value::<Machine>(stored).unwrap().state_name(Rule::First), "s1");
}

#[test]
fn a_large_systems_upgrade_keeps_the_old_bans_and_enforces_the_new_rule() {
    policy_core::policy!(
        file = "examples/policies/support.policy",
        migrate("examples/policies/support-v1.lock", rule lockout => after(code_wrong)),
    );
    // The first release saved its snapshot after these.
    let mut native = Machine::new();
    for event in [
        Event::OpenTicket,
        Event::ReadInbox,
        Event::FindCustomer,
        Event::SendCode,
        Event::CodeRight,
        Event::LookUpOrder,
        Event::QuoteRefund,
        Event::Approve,
        Event::IssueRefund,
    ] {
        assert!(native.step(event, |_| false).is_ok(), "{event:?}");
    }
    let migrated = Machine::restore(include_bytes!("../../examples/policies/support-v1.snapshot")).unwrap();
    let differing = Rule::ALL.into_iter().filter(|&rule| migrated.state_name(rule) != native.state_name(rule));
    assert!(differing.eq([Rule::Lockout]));
    assert!(migrated.refusing_rules(Event::SendCode, |_| true).any(|rule| rule == Rule::Lockout));
    assert!(migrated.refusing_rules(Event::IssueVoucher, |_| true).eq([Rule::OneRemedy]));
}
