//! Snapshots of one version, opened by others.

use policy_core::RestoreError;

use super::{TICK, secs};

mod v1 {
    policy_core::policy!(file = "tests/data/locks/gate-v1.policy", lock = "tests/data/locks/gate-v1.lock");
}

/// At 20 s. The order was approved at 0 s, and paid 4 cents in each second from there. The pings came from 15 s on.
fn saved(order: &str) -> Vec<u8> {
    let mut gate = v1::Gate::new([v1::Slot::EMPTY; 2]);
    gate.step(&v1::Call::Approve { order }, secs(0)).unwrap();
    for second in 0..20 {
        gate.step(&v1::Call::Pay { order, cents: 4 }, secs(second)).unwrap();
        if second >= 15 {
            gate.step(&v1::Call::Ping, secs(second)).unwrap();
        }
    }
    let mut bytes = vec![0; gate.snapshot_len(secs(20))];
    gate.save(secs(20), &mut bytes).unwrap();
    bytes
}

#[test]
fn higher_limits_and_longer_keys_keep_what_was_spent_and_when() {
    policy_core::policy!(
        "events approve(order: text(300)), pay(order: text(300), cents: 0..=1000), ping
        system {
            rule pings { at most 6 test(ping) within 200s }
            rule a_new_one { never test(pay where cents > 900) }
            rule approved per order { test(pay) only after test(approve) within 60s }
            rule spent per order { at most 200 cents of test(pay) within 100s }
        }",
        migrate("tests/data/locks/gate-v1.lock"),
    );
    let mut gate = Gate::restore([Slot::EMPTY; 2], &saved("a"), secs(10), secs(30)).unwrap();
    let pay = |cents| Call::Pay { order: "a", cents };
    assert_eq!(gate.peek(&pay(121), secs(30)).unwrap_err().rule(), Some(Rule::Spent));
    assert_eq!(gate.peek(&pay(120), secs(60)), Ok(()));
    assert_eq!(gate.peek(&pay(120), secs(60) + TICK).unwrap_err().rule(), Some(Rule::Approved));
    assert_eq!(gate.step(&Call::Ping, secs(30)), Ok(()));
    assert_eq!(gate.step(&Call::Ping, secs(30)).unwrap_err().retry_after(), Some(secs(185) + TICK));
}

mod lower {
    policy_core::policy!(
        file = "tests/data/locks/gate-v2.policy",
        lock = "tests/data/locks/gate-v2.lock",
        migrate("tests/data/locks/gate-v1.lock", drop(rule approved)),
    );
}

#[test]
fn lower_limits_refuse_until_enough_has_run_out() {
    let gate = lower::Gate::restore([lower::Slot::EMPTY; 1], &saved("a"), secs(0), secs(20)).unwrap();
    let retry = |call| gate.peek(&call, secs(20)).unwrap_err().retry_after();
    assert_eq!(retry(lower::Call::Ping), Some(secs(98) + TICK));
    assert_eq!(retry(lower::Call::Pay { order: "a", cents: 0 }), Some(secs(99) + TICK));
}

#[test]
fn lowering_a_limit_and_raising_it_again_refills_nothing() {
    let gate = lower::Gate::restore([lower::Slot::EMPTY; 1], &saved("a"), secs(0), secs(20)).unwrap();
    let mut bytes = vec![0; gate.snapshot_len(secs(20))];
    gate.save(secs(20), &mut bytes).unwrap();
    let gate = back::Gate::restore([back::Slot::EMPTY; 2], &bytes, secs(0), secs(20)).unwrap();
    assert_eq!(gate.peek(&back::Call::Ping, secs(20)).unwrap_err().retry_after(), Some(secs(98) + TICK));
    assert!(gate.peek(&back::Call::Pay { order: "a", cents: 20 }, secs(20)).is_ok());
    assert!(gate.peek(&back::Call::Pay { order: "a", cents: 21 }, secs(20)).is_err());
}

mod back {
    policy_core::policy!(
        "events pay(order: text(2), cents: 0..=100), ping
        system {
            rule spent per order { at most 100 cents of test(pay) within 100s }
            rule pings { at most 5 test(ping) within 100s }
        }",
        migrate("tests/data/locks/gate-v2.lock"),
        migrate("tests/data/locks/gate-v1.lock", drop(rule approved), rule spent => refuse),
    );
}

#[test]
fn a_key_that_no_longer_fits_is_an_error_for_as_long_as_it_counts() {
    let restore = |elapsed| lower::Gate::restore([], &saved("abc"), elapsed, secs(0)).map(drop);
    assert_eq!(restore(secs(99)), Err(RestoreError::KeyDoesNotFit { rule: "spent" }));
    assert_eq!(restore(secs(100)), Ok(()));
}

#[test]
fn a_version_that_is_refused_or_not_named_does_not_open() {
    assert_eq!(back::Gate::restore([], &saved("a"), secs(0), secs(0)).unwrap_err(), RestoreError::RefusedState);
    let error = super::shop::Gate::restore([], &saved("a"), secs(0), secs(0)).unwrap_err();
    assert!(matches!(error, RestoreError::OtherPolicy { .. }));
}

#[test]
fn a_word_keeps_what_it_spent_when_its_list_changes() {
    mod old {
        policy_core::policy!(file = "tests/data/locks/gate-words.policy", lock = "tests/data/locks/gate-words.lock");
    }
    policy_core::policy!(
        "events pay(tier: [gold, silver, basic])  system { rule once per tier { at most 1 test(pay) } }",
        migrate("tests/data/locks/gate-words.lock"),
    );
    let mut gate = old::Gate::new([old::Slot::EMPTY; 2]);
    gate.step(&old::Call::Pay { tier: old::TierValue::Gold }, secs(0)).unwrap();
    let mut bytes = vec![0; gate.snapshot_len(secs(0))];
    gate.save(secs(0), &mut bytes).unwrap();
    let gate = Gate::restore([Slot::EMPTY; 3], &bytes, secs(0), secs(0)).unwrap();
    let tiers = [TierValue::Gold, TierValue::Silver, TierValue::Basic];
    assert_eq!(tiers.map(|tier| gate.peek(&Call::Pay { tier }, secs(0)).is_ok()), [false, true, true]);
}
