//! defmt interns its format strings, so only the names are on the wire.

use defmt::Format;

use crate::access::{Event, FINGERPRINT, Machine, State};
use crate::refund;

fn wire(value: impl Format) -> Vec<u8> {
    defmt::export::fmt(&value);
    defmt::export::fetch_bytes()
}

fn assert_sends(value: impl Format, names: &[&str]) {
    let sent = String::from_utf8_lossy(&wire(value)).into_owned();
    assert!(names.iter().all(|name| sent.contains(name)), "{sent:?}");
}

#[test]
fn enums_machines_and_errors_send_their_names() {
    assert_sends(Event::Submit, &["submit"]);
    assert_sends(Machine::at(State::S3), &["s3"]);
    assert_sends(Machine::new().step(Event::Reject).unwrap_err(), &["reject", "s0"]);
    assert_sends(Machine::at(State::S2).decide(Event::Reject), &["reject", "handled", "s2", "s4", "close"]);
    assert_sends("".parse::<Event>().unwrap_err(), &["event"]);
    let blocked = refund::Machine::new().step(refund::Event::Settle, &refund::facts(5_001, "NL")).unwrap_err();
    assert_sends(blocked, &["pay", "requested", "Refunds", "enforced", "Refund.cents > small"]);
}

#[test]
fn numbers_are_sent_as_they_are() {
    assert!(wire(Machine::restore(&[0; 201]).unwrap_err()).contains(&201));
    let sent = wire(FINGERPRINT);
    assert!(FINGERPRINT.as_bytes().iter().all(|byte| sent.contains(byte)));
}

#[test]
fn a_statechart_sends_its_active_states_and_all_actions() {
    use crate::statechart::charger::{Event, Guard, Machine, State};
    let mut machine = Machine::new();
    assert_sends(machine.peek(Event::Plug, |_| true).unwrap(), &["lock_cable", "ask_server"]);
    assert_sends(machine.decide(Event::Plug, |_| true), &["plug", "handled", "idle", "authorizing", "ask_server"]);
    assert_sends(&machine, &["authorizing"]);
    assert_sends(machine.step(Event::Reset, |_| true).unwrap_err(), &["reset", "authorizing"]);
    assert_sends(machine.timers().next().unwrap(), &["authorizing_timeout"]);
    assert_sends(machine.vars(), &["retries"]);
    assert_sends((Guard::CableOk, State::Session), &["cable_ok", "session"]);
}

#[test]
fn a_system_sends_the_rules_that_have_moved_and_those_that_refuse() {
    use crate::system::gate::{Event, Machine, Rule};
    let mut machine = Machine::new();
    assert_sends(machine.decide(Event::ReadInbox, |_| true), &["read_inbox", "handled", "start", "mail.s1"]);
    assert_sends((&machine, Rule::Quota), &["mail.s1", "quota"]);
    assert_sends(machine.step(Event::SendMail, |_| true).unwrap_err(), &["send_mail", "mail"]);
}

#[test]
fn a_gate_sends_the_rule_and_the_key_that_refuse() {
    use crate::gates::shop::{Gate, refund};
    let refusal = |call| Gate::new([]).step(&call, std::time::Duration::ZERO).unwrap_err();
    assert_sends(refusal(refund("A17", "ann", 1)), &["looked", "order", "A17"]);
    assert_sends(refusal(refund("A17", "ann", u32::MAX)), &["cents"]);
}
