//! Which instances take a slot, and what happens when there is none.

use super::shop::{self, Call, Gate, Refusal, Slot, refund};
use super::{TICK, secs};

#[test]
fn every_slot_can_be_used_and_nothing_live_is_forgotten() {
    for capacity in [0, 1, 2, 7, 1000] {
        let orders: Vec<String> = (0..capacity).map(|order| order.to_string()).collect();
        let mut gate = Gate::with_seed(vec![Slot::EMPTY; capacity], capacity as u64);
        for order in &orders {
            assert_eq!(gate.step(&Call::LookUp { order }, secs(0)), Ok(()));
        }
        assert_eq!(gate.peek(&Call::LookUp { order: "more" }, secs(3600)), Err(Refusal::Full));
        assert_eq!(gate.step(&Call::LookUp { order: "more" }, secs(3600)), Err(Refusal::Full));
        assert_eq!(gate.step(&Call::SendMail, secs(3600)), Ok(()), "a rule without keys needs no slot");
        assert!(orders.iter().all(|order| gate.step(&refund(order, "ann", 0), secs(3600)).is_ok()));
        assert_eq!(gate.live(secs(3600)), capacity);
        assert_eq!(gate.live(secs(3600) + TICK), 0);
        for order in &orders {
            assert_eq!(gate.step(&Call::Approve { order }, secs(3600) + TICK), Ok(()));
        }
        assert_eq!(gate.step(&Call::LookUp { order: "more" }, secs(3601)), Err(Refusal::Full));
    }
}

#[test]
fn a_step_may_use_the_room_that_it_makes() {
    let mut gate = Gate::new([Slot::EMPTY; 2]);
    gate.step(&Call::LookUp { order: "a" }, secs(0)).unwrap();
    gate.step(&Call::Approve { order: "a" }, secs(0)).unwrap();
    assert_eq!(gate.step(&refund("a", "ann", 1), secs(0)), Err(Refusal::Full));
    assert_eq!(gate.step(&refund("a", "ann", 50_000), secs(0)), Ok(()));
    assert_eq!(gate.step(&refund("a", "ann", 1), secs(0)).unwrap_err().rule(), Some(shop::Rule::Budget));
}

#[test]
fn a_step_that_finds_only_some_of_its_room_takes_none() {
    policy_core::policy! {
        events pay(from: int, to: int)
        system {
            rule payer per from { at most 1 test(pay) }
            rule payee per to { at most 1 test(pay) }
        }
    }
    let mut gate = Gate::new([Slot::EMPTY; 3]);
    gate.step(&Call::Pay { from: 1, to: 1 }, secs(0)).unwrap();
    assert_eq!(gate.step(&Call::Pay { from: 2, to: 2 }, secs(0)), Err(Refusal::Full));
    assert_eq!(gate.live(secs(0)), 2);
}

#[test]
fn a_new_gate_clears_the_slots_of_an_old_one() {
    let mut slots = [Slot::EMPTY; 4];
    Gate::new(&mut slots).step(&Call::LookUp { order: "a" }, secs(0)).unwrap();
    assert!(Gate::new(&mut slots[..]).step(&refund("a", "ann", 1), secs(0)).is_err());
}

#[test]
fn a_slot_is_as_large_as_the_manual_says() {
    assert_eq!(size_of::<Slot>(), 48, "the ring of `rate` is no part of it");
}
