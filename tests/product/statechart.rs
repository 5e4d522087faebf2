//! A statechart as its program sees it.

use std::time::Duration;

use policy_core::composite::{Delay, Refusal};
use policy_core::{RestoreError, Status};

pub mod charger {
    policy_core::policy!(file = "examples/policies/charger.policy");
}
use charger::{Action, Event, Guard, Machine, State};

fn unasked(guard: Guard) -> bool {
    panic!("{guard} was asked")
}

#[test]
fn a_step_gives_exits_effects_and_entries_in_order() {
    const START: Machine = Machine::start().0;
    let mut machine = START;
    assert_eq!(machine.step(Event::Plug, unasked).unwrap(), [Action::LockCable, Action::AskServer]);
    assert!(machine.is_in(State::Session) && machine.active().eq([State::Authorizing]));
    assert_eq!(machine.peek(Event::Accepted, |_| false).unwrap(), [Action::PowerOff, Action::UnlockCable]);
    assert_eq!(machine.step(Event::Accepted, |Guard::CableOk| true).unwrap(), [Action::PowerOn]);
    assert!(machine.allowed(unasked).eq([Event::Fault, Event::Unplug]));
    assert_eq!(
        machine.step(Event::Plug, unasked).unwrap_err().to_string(),
        "event 'plug' is not handled in state 'charging'"
    );
    assert_eq!(machine.step(Event::Fault, unasked).unwrap(), [Action::PowerOff, Action::UnlockCable, Action::Report]);
    assert_eq!(size_of::<Machine>(), 2);
}

#[test]
fn a_timer_starts_again_with_its_state_and_counts_in_a_variable() {
    let mut machine = Machine::new();
    assert!(machine.step(Event::AuthorizingTimeout, unasked).is_err());
    let mut actions = machine.step(Event::Plug, unasked).unwrap();
    for retries in 0..=3 {
        assert_eq!(machine.vars().retries, retries);
        assert!(actions.timers().eq(machine.timers()));
        let timer = machine.timers().next().unwrap();
        assert_eq!(timer.duration, Delay::Fixed(Duration::from_secs(5)));
        assert_eq!(machine.decide_name(timer.event.name(), unasked).status, Status::Refused);
        actions = machine.step(timer.event, unasked).unwrap();
    }
    assert!(machine.is_in(State::Failed));
    assert_eq!((machine.timers().count(), actions.timers().count()), (0, 0));
}

#[test]
fn exactly_the_combinations_that_a_run_reaches_are_restored() {
    let mut reached = vec![Machine::new()];
    let mut next = 0;
    while let Some(machine) = reached.get(next).cloned() {
        for (event, answer) in Event::ALL.into_iter().flat_map(|event| [(event, false), (event, true)]) {
            let after = machine.clone().decide(event, |_| answer).after;
            reached.extend((!reached.contains(&after)).then_some(after));
        }
        next += 1;
    }
    assert_eq!(reached.len(), charger::CERTIFICATE.dfa_states);
    for machine in &reached {
        assert_eq!(Machine::restore(&machine.save()), Ok(machine.clone()));
        assert_eq!(serde_json::from_value::<Machine>(serde_json::to_value(machine).unwrap()).unwrap(), *machine);
    }
    let mut bytes = Machine::new().save();
    bytes[10] = reached.len().try_into().unwrap();
    let checksum = crc32fast::hash(&bytes[..12]).to_le_bytes();
    bytes[12..].copy_from_slice(&checksum);
    assert_eq!(Machine::restore(&bytes), Err(RestoreError::Corrupt));
}

#[test]
fn a_decision_records_all_actions() {
    let record = serde_json::to_value(Machine::new().decide_name("plug", unasked)).unwrap();
    assert_eq!(record["actions"], serde_json::json!(["lock_cable", "ask_server"]));
    assert_eq!((&record["before"], &record["active"][0]), (&"idle".into(), &"authorizing".into()));
    assert_eq!(serde_json::to_value(Machine::new().vars()).unwrap(), serde_json::json!({ "retries": 0 }));
    assert_eq!(record["reason"], "actions 'lock_cable', 'ask_server' proposed");
}

#[test]
fn one_blocked_action_blocks_the_whole_step() {
    mod gated {
        policy_core::policy!(
            "statechart {
                var paid: 0..=1 = 0
                state open { on settle set(paid = 1) act(pay_reviewed) act(pay) goto done }
                final done
            }",
            contract = "examples/policies/refund.contract"
        );
    }
    use gated::entities::{Customer, Refund};
    let facts = |cents| gated::Facts {
        refund: Refund { cents, order_cents: 30_000 },
        customer: Customer { risk: 0.1, country: "NL" },
    };
    let mut machine = gated::Machine::new();
    let Err(Refusal::Blocked(blocked)) = machine.step(gated::Event::Settle, &facts(25_000)) else { panic!() };
    assert_eq!((blocked.action, machine.clone()), (gated::Action::Pay, gated::Machine::new()));
    assert_eq!(machine.step(gated::Event::Settle, &facts(100)).unwrap().count(), 2);
    assert!(machine.is_final() && machine.vars().paid == 1);
}
