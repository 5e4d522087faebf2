//! A system as its program sees it.

use policy_core::{RestoreError, Status};

pub mod gate {
    policy_core::policy!(
        r#"events read_inbox, send_mail, approve, cancel_booking, look_up
        host approve
        system {
            rule mail "Ask the user before you send mail." {
                never test(send_mail) after test(read_inbox) until test(approve)
            }
            rule quota  { test(send_mail){0,50} }
            rule looked { test(cancel_booking) requires test(look_up) }
            rule window { test(cancel_booking) only if guard(within_a_day) }
        }
        assert never test(cancel_booking) before test(look_up)"#
    );
}
use gate::{Event, Guard, Machine, Rule};

fn unasked(guard: Guard) -> bool {
    panic!("{guard} was asked")
}

#[test]
fn all_rules_move_or_none_does() {
    let mut machine = Machine::new();
    assert!(machine.step(Event::SendMail, unasked).is_ok() && machine.step(Event::ReadInbox, unasked).is_ok());
    let (before, decision) = (machine.clone(), machine.decide_name("send_mail", unasked));
    assert!(decision.rules().eq([Rule::Mail]) && machine == before);
    assert_eq!(
        decision.reason.to_string(),
        "event 'send_mail' is not handled: refused by rule 'mail' (Ask the user before you send mail.); nothing proposed"
    );
    assert_eq!((Rule::Quota.message(), machine.state_name(Rule::Mail), size_of::<Machine>()), (None, "s1", 1));

    assert_eq!(machine.decide_name("approve", unasked).status, Status::Refused);
    assert!(machine.decide(Event::Approve, unasked).is_handled());
    assert_eq!((0..60).filter(|_| machine.step(Event::SendMail, unasked).is_ok()).count(), 49);
}

#[test]
fn a_guard_is_asked_only_when_no_rule_refuses_anyway() {
    let mut machine = Machine::new();
    assert!(machine.step(Event::CancelBooking, unasked).unwrap_err().rules().eq([Rule::Looked]));
    assert!(machine.refusing_rules(Event::CancelBooking, |_| false).eq([Rule::Looked, Rule::Window]));
    assert!(machine.step(Event::LookUp, unasked).is_ok());
    assert!(machine.step(Event::CancelBooking, |_| false).unwrap_err().rules().eq([Rule::Window]));
    assert!(machine.step(Event::CancelBooking, |_| true).is_ok());
}

#[test]
fn a_snapshot_is_as_long_as_the_rules_need() {
    let mut machine = Machine::new();
    assert!(machine.step(Event::SendMail, unasked).is_ok() && machine.step(Event::LookUp, unasked).is_ok());
    let saved: [u8; gate::SNAPSHOT_LEN] = machine.save();
    assert_eq!((saved.len(), Machine::restore(&saved)), (15, Ok(machine.clone())));
    assert_eq!(Machine::restore(&saved[1..]), Err(RestoreError::OtherLength { found: 14, expected: 15 }));
    assert_eq!(serde_json::from_value::<Machine>(serde_json::to_value(&machine).unwrap()).unwrap(), machine);
}

#[test]
fn actions_come_in_the_order_of_the_rules_and_once() {
    policy_core::policy!(
        "system {
            rule z { (test(go) ; act(log))* }
            rule door { statechart {
                state shut { entry act(lock) on go act(beep) act(log) act(beep) goto open }
                state open { after 1s goto shut }
            } }
            rule answered { test(go) leads to test(done) }
        }"
    );
    let (mut machine, start) = Machine::start();
    assert_eq!(start, [Action::Lock]);
    let actions = machine.step(Event::Go).unwrap();
    assert_eq!(actions, [Action::Log, Action::Beep, Action::Beep]);
    assert!(
        actions.timers().eq(machine.timers()) && machine.timers().map(|timer| timer.event).eq([Event::OpenTimeout])
    );
    assert!(DoorState::Open.is_active(&machine) && machine.pending().eq([Rule::Answered]));
    assert_eq!(machine.step(Event::OpenTimeout).unwrap(), [Action::Lock]);
}

#[test]
fn bare_rules_have_messages_hosts_and_obligations_too() {
    policy_core::policy!(
        r#"host pay
        rule paid "Pay first." { test(ship) requires test(pay) }
        rule shipped { test(pay) leads to test(ship) }"#
    );
    let mut machine = Machine::new();
    assert!(machine.decide_name("ship").reason.to_string().contains("rule 'paid' (Pay first.)"));
    assert_eq!((machine.decide_name("pay").status, Rule::Paid.message()), (Status::Refused, Some("Pay first.")));
    assert!(machine.is_accepting() && machine.step(Event::Pay).is_ok());
    assert!(!machine.is_accepting() && machine.pending().eq([Rule::Shipped]));
}

#[test]
fn a_blocked_action_moves_no_rule() {
    policy_core::policy!(
        "system {
            rule once { test(settle){0,1} }
            rule paid { (test(settle) ; act(pay) | test(review) ; act(pay_reviewed))* }
        }",
        contract = "examples/policies/refund.contract"
    );
    let facts = |cents| Facts {
        refund: entities::Refund { cents, order_cents: 30_000 },
        customer: entities::Customer { risk: 0.1, country: "NL" },
    };
    let mut machine = Machine::new();
    assert_eq!(
        (machine.decide(Event::Settle, &facts(5_001)).status, machine.clone()),
        (Status::Blocked, Machine::new())
    );
    assert_eq!(machine.step(Event::Settle, &facts(10)).unwrap(), [Action::Pay]);
    assert!(machine.step(Event::Settle, &facts(10)).unwrap_err().rules().eq([Rule::Once]));
}
